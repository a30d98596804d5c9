package dev.weft;

import static dev.weft.FakeProvider.discover;
import static dev.weft.FakeProvider.doing;
import static dev.weft.FakeProvider.offering;
import static dev.weft.FakeProvider.on;
import static dev.weft.FakeProvider.order;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A broken provider is named in the result and disturbs no other. */
@Timeout(60)
class BrokenProviderTest {
    private static final Provider GOOD = offering("good", on("eth0"));

    @Test
    void oneThatThrowsLosesItsOffers() {
        Provider bad = doing("bad", findings -> {
            findings.offer(on("ib0").build());
            throw new IllegalStateException("no firmware", new IOException("read failed"));
        });
        assertOnlyRejection(discover(Hints.any(), bad, GOOD), "bad", "no firmware", "read failed");
    }

    @Test
    void oneThatFailsToLink() {
        Provider bad = doing("bad", findings -> {
            throw new UnsatisfiedLinkError("libibverbs.so.1 not found");
        });
        assertOnlyRejection(discover(Hints.any(), bad, GOOD), "bad", "libibverbs.so.1 not found");
    }

    @Test
    void oneThatHangsAndIgnoresInterrupts() {
        Semaphore release = new Semaphore(0);
        Semaphore asked = new Semaphore(0);
        Provider bad = doing("bad", findings -> {
            asked.release();
            release.acquireUninterruptibly();
            findings.offer(on("ib0").build());
        });
        try {
            Hints hints = Hints.any().set(Settings.DISCOVERY_TIMEOUT, Duration.ofSeconds(2));
            for (int i = 0; i < 3; i++) {
                assertOnlyRejection(discover(hints, bad, GOOD), "bad", "within 2000 ms", "FI_PROVIDER=^bad");
            }
            assertThat(asked.availablePermits())
                    .as("the times that it was waited for")
                    .isOne();
        } finally {
            release.release(2);
        }
        Hints patient = Hints.any().set(Settings.DISCOVERY_TIMEOUT, Duration.ofHours(1));
        assertThat(order(discover(patient, bad, GOOD))).containsExactly("bad/ib0", "good/eth0");
    }

    @Test
    void oneThatSaysNothing() {
        assertOnlyRejection(discover(Hints.any(), offering("mute"), GOOD), "mute", "no offer and gave no reason");
    }

    @Test
    void theSecondOfTwoThatShareAName() {
        for (String names : List.of("good", "other,good")) {
            Discovery discovery = discover(Hints.any(), GOOD, offering(names, on("ib0")));
            assertOnlyRejection(discovery, FakeProvider.class.getName(), "has the name of another provider", "'good'");
            assertThat(discovery.providers()).containsExactly(GOOD);
        }
    }

    @Test
    void oneWhoseNameCannotBeAScheme() {
        Discovery discovery = discover(Hints.any(), offering("My Fabric", on("ib0")), GOOD);
        assertOnlyRejection(discovery, FakeProvider.class.getName(), "My Fabric", "in lower case");
    }

    @Test
    void oneWhoseOfferCouldNotBeRanked() {
        assertOnlyRejection(discover(Hints.any(), offering("bad", on("ib0").kind(null)), GOOD), "bad", "kind");
    }

    @Test
    void oneThatIsLeftOutIsNeverAsked() {
        Semaphore asked = new Semaphore(0);
        Provider other = doing("other", findings -> asked.release());
        assertOnlyRejection(discover(Hints.any().provider("^other"), other, GOOD), "other", "^other");
        assertThat(asked.availablePermits()).isZero();
    }

    @Test
    void aServiceWhoseClassIsMissing(@TempDir Path jar) throws IOException {
        assertOnlyRejection(discoverServices(jar, "org.example.Missing"), "(unloadable)", "org.example.Missing");
    }

    @Test
    void aServiceWhoseClassCannotInitialise(@TempDir Path jar) throws IOException {
        String name = Unlinkable.class.getName();
        assertOnlyRejection(discoverServices(jar, name), name, "libabsent.so");
    }

    private static Discovery discoverServices(Path jar, String broken) throws IOException {
        Path services = Files.createDirectories(jar.resolve("META-INF/services"));
        Files.write(services.resolve(Provider.class.getName()), List.of(broken, Installed.class.getName()));
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, before)) {
            thread.setContextClassLoader(loader);
            return Fabrics.discover(Hints.any());
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static void assertOnlyRejection(Discovery discovery, String provider, String... words) {
        assertThat(order(discovery)).containsExactly("good/eth0");
        assertThat(discovery.rejections()).extracting(Rejection::provider).containsExactly(provider);
        assertThat(discovery.rejections().get(0).toString()).contains(words);
    }

    public static class Installed implements Provider {
        @Override
        public String name() {
            return GOOD.name();
        }

        @Override
        public void discover(Hints hints, Findings findings) {
            GOOD.discover(hints, findings);
        }

        @Override
        public Fabric open(Info info) {
            return GOOD.open(info);
        }
    }

    @SuppressWarnings("restricted") // it loads a library, as a native provider would
    public static final class Unlinkable extends Installed {
        static {
            System.load(Path.of("libabsent.so").toAbsolutePath().toString());
        }
    }
}
