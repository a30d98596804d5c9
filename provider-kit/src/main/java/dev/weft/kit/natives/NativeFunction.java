package dev.weft.kit.natives;

import java.nio.ByteBuffer;

/**
 * A C function that takes up to eight pointers or integers and returns an {@code int}, on 64-bit Linux. It is called
 * through {@code java.lang.foreign} on Java 22 and later, and else through JNA's direct mapping. Once compiled, a call
 * allocates nothing. Any thread may call; {@code errno} is not kept.
 *
 * <p>Every argument travels as a {@code long}, which suits narrower integers too, and a function ignores those that it
 * does not declare. Nothing is checked: a wrong address ends the process.
 */
public abstract class NativeFunction {
    NativeFunction() {}

    /** The function behind a pointer. Binding is slow, so keep the result. */
    public static NativeFunction at(long address) {
        if (address == 0) {
            throw new IllegalArgumentException("the function pointer is null");
        }
        return ForeignFunction.IS_AVAILABLE ? new ForeignFunction(address) : JnaBindings.functionAt(address);
    }

    /**
     * A function of a library, which stays loaded from then on.
     *
     * @param library a name as JNA takes it, such as {@code c} or {@code libibverbs.so.1}
     * @throws UnsatisfiedLinkError if the library or the symbol is missing
     */
    public static NativeFunction named(String library, String symbol) {
        return at(JnaBindings.addressOf(library, symbol));
    }

    /** The address of a direct buffer's byte 0, whatever its position. It is valid while the buffer is reachable. */
    public static long addressOf(ByteBuffer direct) {
        if (!direct.isDirect()) {
            throw new IllegalArgumentException("a heap buffer has no address");
        }
        return ForeignFunction.IS_AVAILABLE ? ForeignFunction.bufferAddress(direct) : JnaBindings.bufferAddress(direct);
    }

    /** Calls a function of up to two arguments. */
    public final int call(long a, long b) {
        return call(a, b, 0);
    }

    /** Calls a function of three arguments. */
    public abstract int call(long a, long b, long c);

    /** Calls a function of four to six arguments. */
    public abstract int call(long a, long b, long c, long d, long e, long f);

    /** Calls a function of seven or eight arguments. */
    public abstract int call(long a, long b, long c, long d, long e, long f, long g, long h);
}
