package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.examples.echo.EchoClient;
import dev.weft.tests.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EchoTest {
    private static final String SERVER = "target/echo_server";

    @Test
    void theJavaClientTalksToTheCServer() throws Exception {
        Prerequisites.require(
                Stream.of("/usr/bin/cc", "/usr/bin/fi_info", "/usr/include/rdma/fabric.h")
                        .allMatch(file -> Files.exists(Path.of(file))),
                "this test needs a C compiler and libfabric: install gcc, libfabric-bin and libfabric-dev");
        new Program(List.of("cc", "-Wall", "-o", SERVER, "src/main/c/echo_server.c", "-lfabric")).output();
        String provider = new Program(List.of("fi_info", "--list")).output().contains("\nnet:") ? "net" : "tcp";

        try (Program server = new Program(List.of(SERVER, provider, "127.0.0.1", "0"))) {
            String address = server.readLine().replace("listening on port ", "sockets://127.0.0.1:");
            assertThat(Program.java(EchoClient.class.getName(), address, "hello from Java")
                            .output())
                    .isEqualTo("HELLO FROM JAVA");
            assertThat(server.output()).isEmpty();
        }
    }
}
