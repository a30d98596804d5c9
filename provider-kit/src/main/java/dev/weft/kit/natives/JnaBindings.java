package dev.weft.kit.natives;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.SymbolProvider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** All of the kit's use of JNA, which is loaded only when this class is. */
final class JnaBindings {
    private static final Map<Long, NativeFunction> FUNCTIONS = new ConcurrentHashMap<>();

    /** JNA unloads a library that nothing refers to. */
    private static final Map<String, NativeLibrary> LIBRARIES = new ConcurrentHashMap<>();

    /** A record, since JNA tells libraries apart by the text of their options. */
    private record OneAddress(long address) implements SymbolProvider {
        @Override
        public long getSymbolAddress(long handle, String name, SymbolProvider parent) {
            return address;
        }
    }

    private JnaBindings() {}

    static long addressOf(String library, String symbol) {
        return Pointer.nativeValue(
                LIBRARIES.computeIfAbsent(library, NativeLibrary::getInstance).getFunction(symbol));
    }

    static long bufferAddress(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
    }

    static NativeFunction functionAt(long address) {
        return FUNCTIONS.computeIfAbsent(address, JnaBindings::bind);
    }

    private static NativeFunction bind(long address) {
        try (InputStream template = JnaFunction.class.getResourceAsStream("JnaFunction.class")) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClass(Objects.requireNonNull(template).readAllBytes(), true)
                    .lookupClass();
            Native.register(
                    copy, NativeLibrary.getProcess(Map.of(Library.OPTION_SYMBOL_PROVIDER, new OneAddress(address))));
            return copy.asSubclass(NativeFunction.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("a native function cannot be bound: " + e, e);
        }
    }
}
