package dev.weft.tests.udp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.tests.Lab;
import dev.weft.tests.jvm.ClassCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** C is called only for a native socket, and udp works where it may not be. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NativeLoadingTest {
    @TempDir
    Path folder;

    private String run(String provider, String option) throws IOException, InterruptedException {
        return Lab.finish(new ProcessBuilder(
                        ClassCache.JAVA,
                        "-Xlog:class+load:file=\"" + folder.resolve("classes") + "\"::filecount=0",
                        "-XX:TieredStopAtLevel=1",
                        option,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Echo.class.getName(),
                        provider)
                .redirectErrorStream(true)
                .start());
    }

    private boolean callsC(String provider, String io) throws IOException, InterruptedException {
        run(provider, "-Dweft.udp.io=" + io);
        return Files.readString(folder.resolve("classes")).matches("(?s).*(com.sun.jna|dev.weft.kit.natives).*");
    }

    @Test
    void onlyANativeSocketCallsC() throws IOException, InterruptedException {
        assertThat(callsC("sockets", "auto")).isFalse();
        assertThat(callsC("udp", "nio")).isFalse();
        assertThat(callsC("udp", "auto")).isTrue();
    }

    @Test
    void nioTakesOverWhenNativeAccessIsDenied() throws IOException, InterruptedException {
        assertThat(run("udp", "--illegal-native-access=deny")).contains("using NIO");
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
