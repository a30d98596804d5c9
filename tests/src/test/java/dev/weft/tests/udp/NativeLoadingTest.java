package dev.weft.tests.udp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.tests.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** JNA is loaded only for a native socket, and udp works where it cannot be. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NativeLoadingTest {
    @TempDir
    Path folder;

    private String run(String provider, String option) throws IOException, InterruptedException {
        return Lab.finish(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xlog:class+load:file=\"" + folder.resolve("classes") + "\"::filecount=0",
                        "-XX:TieredStopAtLevel=1",
                        "-Djna.nosys=true",
                        option,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Echo.class.getName(),
                        provider)
                .redirectErrorStream(true)
                .start());
    }

    private boolean loadsJna(String provider, String io) throws IOException, InterruptedException {
        run(provider, "-Dweft.udp.io=" + io);
        return Files.readString(folder.resolve("classes")).contains("com.sun.jna");
    }

    @Test
    void onlyANativeSocketLoadsJna() throws IOException, InterruptedException {
        assertThat(loadsJna("sockets", "auto")).isFalse();
        assertThat(loadsJna("udp", "nio")).isFalse();
        assertThat(loadsJna("udp", "auto")).isTrue();
    }

    @Test
    void nioTakesOverWhenJnaCannotUnpackItsLibrary() throws IOException, InterruptedException {
        assertThat(run("udp", "-Djna.nounpack=true")).contains("using NIO");
    }

    /** Runs discovery on every provider, and then sends itself a message. */
    static final class Echo {
        private Echo() {}

        public static void main(String[] arguments) throws InterruptedException {
            Hints hints = Hints.of(EndpointType.RDM).domain("lo");
            assertThat(Fabrics.discover(hints).infos())
                    .anyMatch(info -> info.provider().name().equals("udp"));
            try (Endpoint endpoint = Fabrics.open(hints.provider(arguments[0]))) {
                Talk.send(endpoint, endpoint.peers().insert(endpoint.address()), "echo");
                assertThat(Talk.receive(endpoint).text()).isEqualTo("echo");
            }
        }
    }
}
