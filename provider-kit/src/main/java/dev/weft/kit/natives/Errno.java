package dev.weft.kit.natives;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Calls C functions and keeps the {@code errno} that they leave, which the JVM may otherwise overwrite. For one thread at a time. */
public final class Errno {
    private static final StructLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO_AT = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle CALL_4 = NativeFunction.downcall(4, Linker.Option.captureCallState("errno"));

    private final MemorySegment state = Arena.ofAuto().allocate(STATE);

    /** Starts with 0. */
    public Errno() {}

    /** Calls a function of up to four arguments. */
    public int call(NativeFunction function, long a, long b, long c, long d) {
        try {
            return (int) CALL_4.invokeExact(function.entry(), state, a, b, c, d);
        } catch (Throwable thrown) {
            throw NativeFunction.unchecked(thrown);
        }
    }

    /** What the latest call left. */
    public int value() {
        return state.get(JAVA_INT, ERRNO_AT);
    }

    /** The C library's words for {@link #value}. */
    @SuppressWarnings("restricted") // the text ends at its first zero
    public String text() {
        try {
            MethodHandle strerror = Linker.nativeLinker()
                    .downcallHandle(
                            NativeFunction.inLibc("strerror").entry(),
                            FunctionDescriptor.of(ValueLayout.ADDRESS, JAVA_INT));
            return ((MemorySegment) strerror.invokeExact(value()))
                    .reinterpret(Integer.MAX_VALUE)
                    .getString(0);
        } catch (Throwable thrown) {
            throw NativeFunction.unchecked(thrown);
        }
    }
}
