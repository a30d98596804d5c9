package dev.weft.psm.library;

import dev.weft.psm.Toolchain;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Has the C compiler check every constant, layout and signature against the installed headers. */
class AbiTest {
    private static final String SHAPES = """
            #define WIDTH(type, member, bytes) _Static_assert(sizeof(((type *)0)->member) == bytes, #member)
            WIDTH(struct psm_ep_open_opts, timeout, 8);
            WIDTH(struct psm_ep_open_opts, unit, 4);
            WIDTH(struct psm_ep_open_opts, affinity, 4);
            WIDTH(struct psm_ep_open_opts, port, 4);
            WIDTH(psm_mq_status_t, msg_tag, 8);
            WIDTH(psm_mq_status_t, nbytes, 4);
            WIDTH(psm_mq_status_t, error_code, 4);
            #define TAKES(name, ...) \\
                _Static_assert(__builtin_types_compatible_p(typeof(name), psm_error_t(__VA_ARGS__)), #name)
            TAKES(psm_init, int *, int *);
            TAKES(psm_error_register_handler, psm_ep_t, psm_ep_errhandler_t);
            TAKES(psm_ep_open_opts_get_defaults, struct psm_ep_open_opts *);
            TAKES(psm_ep_open, const uint8_t *, const struct psm_ep_open_opts *, psm_ep_t *, uint64_t *);
            TAKES(psm_ep_connect, psm_ep_t, int, const uint64_t *, const int *, psm_error_t *, psm_epaddr_t *, int64_t);
            TAKES(psm_mq_init, psm_ep_t, uint64_t, const struct psm_optkey *, int, psm_mq_t *);
            TAKES(psm_mq_send, psm_mq_t, psm_epaddr_t, uint32_t, uint64_t, const void *, uint32_t);
            TAKES(psm_mq_isend, psm_mq_t, psm_epaddr_t, uint32_t, uint64_t, const void *, uint32_t, void *, psm_mq_req_t *);
            TAKES(psm_mq_irecv, psm_mq_t, uint64_t, uint64_t, uint32_t, void *, uint32_t, void *, psm_mq_req_t *);
            TAKES(psm_mq_iprobe, psm_mq_t, uint64_t, uint64_t, psm_mq_status_t *);
            TAKES(psm_mq_ipeek, psm_mq_t, psm_mq_req_t *, psm_mq_status_t *);
            TAKES(psm_mq_test, psm_mq_req_t *, psm_mq_status_t *);
            """;

    @ParameterizedTest
    @EnumSource
    void theHeadersAgree(Generation generation, @TempDir Path folder) throws Exception {
        StringBuilder source = new StringBuilder("#include <signal.h>\n#include <stddef.h>\n#include <psm.h>\n")
                .append("#include <psm_mq.h>\n")
                .append(SHAPES)
                .append(equal("PSM_VERNO_MAJOR", generation.majorVersion))
                .append(equal("PSM_VERNO_MINOR >= " + generation.minorVersion, 1));
        for (Field field : Abi.class.getDeclaredFields()) {
            source.append(equal(inC(field.getName()), field.getLong(null)));
        }
        Toolchain.compile(
                folder,
                source.toString().replaceAll("\\bpsm", generation.scheme()).replace("PSM_", generation + "_"),
                "-fsyntax-only");
    }

    private static String equal(String expression, long value) {
        return "_Static_assert((long)(%s) == %dL, \"%1$s\");%n".formatted(expression, value);
    }

    private static String inC(String name) {
        String[] parts = name.toLowerCase(Locale.ROOT).split("_", 2);
        String type = switch (parts[0]) {
            case "opts" -> "struct psm_ep_open_opts";
            case "status" -> "psm_mq_status_t";
            case "uuid" -> "psm_uuid_t";
            case "sigaction" -> "struct sigaction";
            default -> null;
        };
        if (type == null) {
            return "PSM_" + name;
        }
        return parts[1].equals("bytes") ? "sizeof(" + type + ")" : "offsetof(" + type + ", " + parts[1] + ")";
    }
}
