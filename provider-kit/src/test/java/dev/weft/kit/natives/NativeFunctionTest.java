package dev.weft.kit.natives;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class NativeFunctionTest {
    private final List<Long> seen = new ArrayList<>();
    private final ByteBuffer text = ByteBuffer.allocateDirect(16).put("abcdABCD".getBytes(US_ASCII));

    int note(long a, int b, long c, long d, int e, long f, int g, long h) {
        seen.clear();
        seen.addAll(List.of(a, (long) b, c, d, (long) e, f, (long) g, h));
        return -7;
    }

    /** {@link #note} as a C function. */
    @SuppressWarnings("restricted")
    private long pointerToNote(Arena arena) throws ReflectiveOperationException {
        FunctionDescriptor signature = FunctionDescriptor.of(
                JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG);
        return Linker.nativeLinker()
                .upcallStub(MethodHandles.lookup().bind(this, "note", signature.toMethodType()), signature, arena)
                .address();
    }

    @Test
    void errnoIsThatOfTheCall() {
        Errno errno = new Errno();
        assertThat(errno.call(NativeFunction.inLibc("close"), -1, 0, 0, 0)).isEqualTo(-1);
        assertThat(errno.value()).isEqualTo(9);
        assertThat(errno.text()).isEqualTo("Bad file descriptor");
    }

    @Test
    void functionsOfOneSignatureStayApart() {
        NativeFunction exact = NativeFunction.inLibc("strncmp");
        NativeFunction caseless = NativeFunction.inLibc("strncasecmp");
        long lower = NativeFunction.addressOf(text);
        assertThat(exact.call(lower + 4, lower, 4)).isNegative();
        assertThat(caseless.call(lower + 4, lower, 4)).isZero();
        assertThat(exact.call(lower, lower + 4, 4)).isPositive();
    }

    @Test
    void everyArgumentReachesAFunctionPointer() throws ReflectiveOperationException {
        NativeFunction function = NativeFunction.at(pointerToNote(Arena.global()));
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
        assertThat(NativeFunction.inLibc("strlen").call(start, 0)).isEqualTo(8);
        assertThat(NativeFunction.addressOf(text.slice(3, 4).position(2))).isEqualTo(start + 3);
        assertThat(NativeFunction.addressOf(text.asReadOnlyBuffer().position(16)))
                .isEqualTo(start);
    }

    @Test
    void whatHasNoAddressIsRefused() {
        assertThatThrownBy(() -> NativeFunction.at(0)).hasMessageContaining("null");
        assertThatThrownBy(() -> NativeFunction.addressOf(ByteBuffer.allocate(1)))
                .hasMessageContaining("heap");
        assertThatThrownBy(() -> NativeFunction.inLibc("no_such_function"))
                .isInstanceOf(UnsatisfiedLinkError.class)
                .hasMessageContaining("no_such_function");
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void compiledCallsLeaveNoGarbage() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        NativeFunction compare = NativeFunction.inLibc("memcmp");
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
