package dev.weft.kit.natives;

/** JNA binds a class's native methods to one address, so {@link JnaBindings} loads a copy of this class for each. */
final class JnaFunction extends NativeFunction {
    @Override
    public native int call(long a, long b, long c);

    @Override
    public native int call(long a, long b, long c, long d, long e, long f);

    @Override
    public native int call(long a, long b, long c, long d, long e, long f, long g, long h);
}
