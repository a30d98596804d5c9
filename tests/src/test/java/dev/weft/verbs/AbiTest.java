package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every number in {@link Abi} is what the C compiler makes of the installed headers. */
class AbiTest {
    private static final String HEADERS = """
            #include <errno.h>
            #include <fcntl.h>
            #include <poll.h>
            #include <signal.h>
            #include <stdio.h>
            #include <sys/eventfd.h>
            #include <sys/resource.h>
            #include <infiniband/verbs.h>
            #include <rdma/rdma_cma.h>
            """;

    @Test
    void theHeadersAgree(@TempDir Path directory) throws Exception {
        Prerequisites.require(
                Files.exists(Path.of("/usr/include/rdma/rdma_cma.h")) && Files.exists(Path.of("/usr/bin/gcc")),
                "gcc or rdma-core's headers are missing: apt-get install gcc libibverbs-dev librdmacm-dev");
        Map<String, Integer> ours = valuesByExpression();
        Files.writeString(
                directory.resolve("probe.c"),
                ours.keySet().stream()
                        .map(expression ->
                                "printf(\"%s=%ld\\n\", \"" + expression + "\", (long) " + expression + ");\n")
                        .collect(Collectors.joining("", HEADERS + "int main(void) {\n", "}\n")));
        run(directory, "gcc", "-o", "probe", "probe.c");
        assertThat(run(directory, "./probe").lines())
                .hasSizeGreaterThan(100)
                .containsExactlyElementsOf(
                        ours.entrySet().stream().map(Object::toString).toList());
    }

    @Test
    void bothKindsOfRequestStartAlike() {
        assertThat(new int[] {Abi.RecvWr.WR_ID, Abi.RecvWr.NEXT, Abi.RecvWr.SG_LIST, Abi.RecvWr.NUM_SGE})
                .containsExactly(Abi.SendWr.WR_ID, Abi.SendWr.NEXT, Abi.SendWr.SG_LIST, Abi.SendWr.NUM_SGE);
    }

    private static Map<String, Integer> valuesByExpression() throws IllegalAccessException {
        Map<String, Integer> values = new LinkedHashMap<>();
        for (Field constant : Abi.class.getDeclaredFields()) {
            values.put(constant.getName(), constant.getInt(null));
        }
        for (Class<?> layout : Abi.class.getDeclaredClasses()) {
            for (Field field : layout.getDeclaredFields()) {
                String struct =
                        "struct " + layout.getAnnotation(Abi.Struct.class).value();
                String member = field.getName().toLowerCase(Locale.ROOT).replace("__", ".");
                values.put(
                        member.equals("bytes") ? "sizeof(" + struct + ")" : "offsetof(" + struct + ", " + member + ")",
                        field.getInt(null));
            }
        }
        return values;
    }

    private static String run(Path directory, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
