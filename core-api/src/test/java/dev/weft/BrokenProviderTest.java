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
        Provider bad = doing("bad", findings -> release.acquireUninterruptibly());
        try {
            Hints hints = Hints.any().set(Settings.DISCOVERY_TIMEOUT, Duration.ofSeconds(2));
            assertOnlyRejection(discover(hints, bad, GOOD), "bad", "within 2000 ms", "FI_PROVIDER=^bad");
        } finally {
            release.release();
        }
    }

    @Test
    void oneThatSaysNothing() {
        assertOnlyRejection(discover(Hints.any(), offering("mute"), GOOD), "mute", "no offer and gave no reason");
    }

    @Test
    void theSecondOfTwoThatShareAName() {
        Discovery discovery = discover(Hints.any(), GOOD, offering("good", on("ib0")));
        assertOnlyRejection(discovery, "good", "has the name of another provider");
        assertThat(discovery.providers()).containsExactly(GOOD);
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

    public static final class Unlinkable extends Installed {
        static {
            System.load(Path.of("libabsent.so").toAbsolutePath().toString());
        }
    }
}
