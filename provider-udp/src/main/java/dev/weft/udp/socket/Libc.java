package dev.weft.udp.socket;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import dev.weft.kit.natives.NativeFunction;
import java.io.IOException;

/** The socket calls of 64-bit Linux. On the data path, pointers are plain numbers, so that a call allocates nothing. */
final class Libc {
    static final int SOL_IP = 0;
    static final int SOL_SOCKET = 1;
    static final int SOL_UDP = 17;
    static final int SOL_IPV6 = 41;

    private static final NativeFunction RECVMMSG = NativeFunction.named(Platform.C_LIBRARY_NAME, "recvmmsg");

    static {
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    /** Stays with JNA, which keeps {@code errno}. */
    static native int sendmmsg(int fd, long messages, int count, int flags);

    static int recvmmsg(int fd, long messages, int count, int flags) {
        return RECVMMSG.call(fd, messages, count, flags, 0, 0);
    }

    static native int getsockname(int fd, byte[] address, int[] length);

    private static native int getsockopt(int fd, int level, int name, int[] value, int[] length);

    private static native int setsockopt(int fd, int level, int name, int[] value, int length);

    private static native String strerror(int errno);

    /** One word of an option's value, or 0 if the descriptor has no such option. */
    static int option(int fd, int level, int name, int word) {
        int[] value = new int[word + 1];
        return getsockopt(fd, level, name, value, new int[] {value.length * Integer.BYTES}) == 0 ? value[word] : 0;
    }

    static boolean setOption(int fd, int level, int name, int value) {
        return setsockopt(fd, level, name, new int[] {value}, Integer.BYTES) == 0;
    }

    static int errno() {
        return Native.getLastError();
    }

    static IOException failure(int errno) {
        return new IOException(strerror(errno));
    }
}
