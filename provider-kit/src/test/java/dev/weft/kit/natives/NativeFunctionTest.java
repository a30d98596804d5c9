package dev.weft.kit.natives;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Pointer;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Runs on whichever way this JVM calls; CI has one of each. */
@EnabledOnOs(OS.LINUX)
class NativeFunctionTest {
    /** A C function made in Java. */
    public interface EightArguments extends Callback {
        int invoke(long a, int b, long c, long d, int e, long f, int g, long h);
    }

    private final List<Long> seen = new ArrayList<>();
    private final EightArguments target = (a, b, c, d, e, f, g, h) -> {
        seen.clear();
        seen.addAll(List.of(a, (long) b, c, d, (long) e, f, (long) g, h));
        return -7;
    };
    private final ByteBuffer text = ByteBuffer.allocateDirect(16).put("abcdABCD".getBytes(US_ASCII));

    @Test
    void theFasterWayIsUsedWhereTheJvmHasIt() {
        assertThat(NativeFunction.named("c", "abs") instanceof ForeignFunction)
                .isEqualTo(Runtime.version().feature() >= 22);
    }

    @Test
    void functionsOfOneSignatureStayApart() {
        NativeFunction exact = NativeFunction.named("c", "strncmp");
        NativeFunction caseless = NativeFunction.named("c", "strncasecmp");
        long lower = NativeFunction.addressOf(text);
        assertThat(exact.call(lower + 4, lower, 4)).isNegative();
        assertThat(caseless.call(lower + 4, lower, 4)).isZero();
        assertThat(exact.call(lower, lower + 4, 4)).isPositive();
    }

    @Test
    void everyArgumentReachesAFunctionPointer() {
        NativeFunction function = NativeFunction.at(Pointer.nativeValue(CallbackReference.getFunctionPointer(target)));
        assertThat(function.call(1L << 40, -2, 3, 4, 5, 6, -7, Long.MIN_VALUE)).isEqualTo(-7);
        assertThat(seen).containsExactly(1L << 40, -2L, 3L, 4L, 5L, 6L, -7L, Long.MIN_VALUE);
        function.call(11, 12, 13, 14, 15, 16);
        assertThat(seen).startsWith(11L, 12L, 13L, 14L, 15L, 16L);
        function.call(21, 22);
        assertThat(seen).startsWith(21L, 22L);
    }

    @Test
    void anAddressIsThatOfByteZero() {
        long start = NativeFunction.addressOf(text);
        assertThat(new Pointer(start).getString(0)).isEqualTo("abcdABCD");
        assertThat(NativeFunction.addressOf(text.slice(3, 4).position(2))).isEqualTo(start + 3);
        assertThat(NativeFunction.addressOf(text.asReadOnlyBuffer().position(16)))
                .isEqualTo(start);
    }

    @Test
    void whatHasNoAddressIsRefused() {
        assertThatThrownBy(() -> NativeFunction.at(0)).hasMessageContaining("null");
        assertThatThrownBy(() -> NativeFunction.addressOf(ByteBuffer.allocate(1)))
                .hasMessageContaining("heap");
        assertThatThrownBy(() -> NativeFunction.named("c", "no_such_function"))
                .isInstanceOf(UnsatisfiedLinkError.class)
                .hasMessageContaining("no_such_function");
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void compiledCallsLeaveNoGarbage() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        NativeFunction compare = NativeFunction.named("c", "memcmp");
        long allocatedBytes;
        do {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 10_000; i++) {
                long address = NativeFunction.addressOf(text);
                compare.call(address, address, 1);
                compare.call(address, address, 1, 0, 0, 0);
                compare.call(address, address, 1, 0, 0, 0, 0, 0);
            }
            allocatedBytes = threads.getCurrentThreadAllocatedBytes() - before;
        } while (allocatedBytes > 0 && !Thread.currentThread().isInterrupted());
        assertThat(allocatedBytes).isZero();
    }
}
