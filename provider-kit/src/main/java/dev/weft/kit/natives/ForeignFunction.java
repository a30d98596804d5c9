package dev.weft.kit.natives;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** Calls through {@code java.lang.foreign}, which is reached by reflection so that JDK 17 can compile this. */
final class ForeignFunction extends NativeFunction {
    static final boolean IS_AVAILABLE = Runtime.version().feature() >= 22;

    private final long address;

    ForeignFunction(long address) {
        this.address = address;
        Handles.initialize();
    }

    @Override
    public int call(long a, long b, long c) {
        try {
            return (int) Handles.CALL_3.invokeExact(address, a, b, c);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    @Override
    public int call(long a, long b, long c, long d, long e, long f) {
        try {
            return (int) Handles.CALL_6.invokeExact(address, a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    @Override
    public int call(long a, long b, long c, long d, long e, long f, long g, long h) {
        try {
            return (int) Handles.CALL_8.invokeExact(address, a, b, c, d, e, f, g, h);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    static long bufferAddress(ByteBuffer direct) {
        try {
            return (long) Handles.ADDRESS_AT_POSITION.invokeExact((Buffer) direct) - direct.position();
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }

    /** The JIT inlines a handle only if it is a constant, so each takes the function's address as an argument. */
    private static final class Handles {
        static final MethodHandle CALL_3;
        static final MethodHandle CALL_6;
        static final MethodHandle CALL_8;
        static final MethodHandle ADDRESS_AT_POSITION;

        static {
            try {
                CALL_3 = downcall(3);
                CALL_6 = downcall(6);
                CALL_8 = downcall(8);
                Class<?> segment = type("MemorySegment");
                ADDRESS_AT_POSITION = MethodHandles.filterReturnValue(
                        MethodHandles.lookup().findStatic(segment, "ofBuffer", methodType(segment, Buffer.class)),
                        MethodHandles.lookup().findVirtual(segment, "address", methodType(long.class)));
            } catch (ReflectiveOperationException e) {
                Throwable cause = e.getCause() == null ? e : e.getCause();
                throw new LinkageError("java.lang.foreign cannot be used: " + cause, cause);
            }
        }

        private Handles() {}

        /** Makes a JVM that denies native access say so at binding, rather than at the first call. */
        static void initialize() {}

        private static MethodHandle downcall(int arguments) throws ReflectiveOperationException {
            Object layouts = Array.newInstance(type("MemoryLayout"), arguments);
            for (int i = 0; i < arguments; i++) {
                Array.set(layouts, i, type("ValueLayout").getField("JAVA_LONG").get(null));
            }
            Object descriptor = type("FunctionDescriptor")
                    .getMethod("of", type("MemoryLayout"), layouts.getClass())
                    .invoke(null, type("ValueLayout").getField("JAVA_INT").get(null), layouts);
            Object noOptions = Array.newInstance(type("Linker$Option"), 0);
            MethodHandle call = (MethodHandle) type("Linker")
                    .getMethod("downcallHandle", type("FunctionDescriptor"), noOptions.getClass())
                    .invoke(type("Linker").getMethod("nativeLinker").invoke(null), descriptor, noOptions);
            Class<?> segment = type("MemorySegment");
            return MethodHandles.filterArguments(
                    call, 0, MethodHandles.lookup().findStatic(segment, "ofAddress", methodType(segment, long.class)));
        }

        private static Class<?> type(String name) throws ClassNotFoundException {
            return Class.forName("java.lang.foreign." + name);
        }
    }
}
