package dev.weft.verbs;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.io.IOException;

/** What the binding needs of the C library, and C's ways of failing as exceptions. */
final class Libc {
    static {
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    static native int poll(long descriptors, long count, int timeoutMs);

    static native int eventfd(int initial, int flags);

    static native int eventfd_write(int fd, long value);

    static native int fcntl(int fd, int command, int argument);

    static native int close(int fd);

    static native int sigaction(int signal, long[] action, long[] previous);

    static native long pthread_self();

    static native int pthread_kill(long thread, int signal);

    static native String strerror(int errno);

    private static native int getrlimit(int resource, long[] limits);

    /** The locked-memory limit in bytes, or -1 if there is none. */
    static long memoryLockLimit() {
        long[] limits = new long[2];
        return getrlimit(Abi.RLIMIT_MEMLOCK, limits) == 0 ? limits[0] : -1;
    }

    static int errno() {
        return Native.getLastError();
    }

    static IOException failure(String call, int errno) {
        return new IOException(call + " failed: " + strerror(errno));
    }

    /** For a call that fails with a null pointer. */
    static long created(long pointer, String call) throws IOException {
        if (pointer == 0) {
            throw failure(call, errno());
        }
        return pointer;
    }

    /** For a call that fails with -1, or by returning the error's number. */
    static void check(int result, String call) throws IOException {
        if (result != 0) {
            throw failure(call, result > 0 ? result : errno());
        }
    }

    static int intAt(long address) {
        return new Pointer(address).getInt(0);
    }

    static long pointerAt(long address) {
        return new Pointer(address).getLong(0);
    }

    static byte[] bytesAt(long address, int length) {
        return length == 0 ? new byte[0] : new Pointer(address).getByteArray(0, length);
    }
}
