package dev.weft.kit.natives;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Collections;

/**
 * A C function that takes up to eight pointers or integers and returns an {@code int}, on 64-bit Linux. A call allocates
 * nothing, and any thread may make one.
 *
 * <p>Every argument travels as a {@code long}, which suits narrower integers too, and a function ignores those that it
 * does not declare. Nothing is checked: a wrong address ends the process.
 */
public final class NativeFunction {
    // The JIT inlines a handle only if it is a constant, so each takes the function as an argument.
    private static final MethodHandle CALL_3 = downcall(3);
    private static final MethodHandle CALL_6 = downcall(6);
    private static final MethodHandle CALL_8 = downcall(8);

    private final MemorySegment entry;

    private NativeFunction(MemorySegment entry) {
        this.entry = entry;
    }

    @SuppressWarnings("restricted") // calling C is what this class is for
    static MethodHandle downcall(int arguments, Linker.Option... options) {
        MemoryLayout[] longs = Collections.nCopies(arguments, JAVA_LONG).toArray(MemoryLayout[]::new);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, longs), options);
    }

    /** The function behind a pointer. */
    public static NativeFunction at(long address) {
        if (address == 0) {
            throw new IllegalArgumentException("the function pointer is null");
        }
        return new NativeFunction(MemorySegment.ofAddress(address));
    }

    /**
     * A function of the C library.
     *
     * @throws UnsatisfiedLinkError if it has none of that name
     */
    public static NativeFunction inLibc(String symbol) {
        return new NativeFunction(Linker.nativeLinker()
                .defaultLookup()
                .find(symbol)
                .orElseThrow(() -> new UnsatisfiedLinkError("the C library has no " + symbol)));
    }

    /** The address of a direct buffer's byte 0, whatever its position. It is valid while the buffer is reachable. */
    public static long addressOf(ByteBuffer direct) {
        if (!direct.isDirect()) {
            throw new IllegalArgumentException("a heap buffer has no address");
        }
        return MemorySegment.ofBuffer(direct).address() - direct.position();
    }

    MemorySegment entry() {
        return entry;
    }

    /** Calls a function of up to two arguments. */
    public int call(long a, long b) {
        return call(a, b, 0);
    }

    /** Calls a function of three arguments. */
    public int call(long a, long b, long c) {
        try {
            return (int) CALL_3.invokeExact(entry, a, b, c);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** Calls a function of four to six arguments. */
    public int call(long a, long b, long c, long d, long e, long f) {
        try {
            return (int) CALL_6.invokeExact(entry, a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** Calls a function of seven or eight arguments. */
    public int call(long a, long b, long c, long d, long e, long f, long g, long h) {
        try {
            return (int) CALL_8.invokeExact(entry, a, b, c, d, e, f, g, h);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    static RuntimeException unchecked(Throwable thrown) {
        return switch (thrown) {
            case Error error -> throw error;
            case RuntimeException unchecked -> unchecked;
            default -> new IllegalStateException(thrown);
        };
    }
}
