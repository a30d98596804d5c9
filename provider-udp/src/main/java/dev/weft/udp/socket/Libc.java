package dev.weft.udp.socket;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.kit.natives.Errno;
import dev.weft.kit.natives.NativeFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** The socket calls of 64-bit Linux. On the data path, pointers are plain numbers, so that a call allocates nothing. */
final class Libc {
    static final int SOL_IP = 0;
    static final int SOL_SOCKET = 1;
    static final int SOL_UDP = 17;
    static final int SOL_IPV6 = 41;

    private static final int PORT_AT = 2;

    private static final NativeFunction SENDMMSG = NativeFunction.inLibc("sendmmsg");
    private static final NativeFunction RECVMMSG = NativeFunction.inLibc("recvmmsg");
    private static final NativeFunction SENDTO = NativeFunction.inLibc("sendto");
    private static final NativeFunction RECVFROM = NativeFunction.inLibc("recvfrom");
    private static final NativeFunction RECVMSG = NativeFunction.inLibc("recvmsg");
    private static final NativeFunction GETSOCKNAME = NativeFunction.inLibc("getsockname");
    private static final NativeFunction GETSOCKOPT = NativeFunction.inLibc("getsockopt");
    private static final NativeFunction SETSOCKOPT = NativeFunction.inLibc("setsockopt");

    private Libc() {}

    static int sendmmsg(int fd, long messages, int count, int flags, Errno errno) {
        // Keeping errno allocates until the call is fully compiled. A call that failed sent nothing, so it can be
        // repeated.
        int sent = SENDMMSG.call(fd, messages, count, flags, 0, 0);
        return sent >= 0 ? sent : errno.call(SENDMMSG, fd, messages, count, flags);
    }

    static int sendto(int fd, long data, int length, int flags, long name, int nameBytes) {
        return SENDTO.call(fd, data, length, flags, name, nameBytes);
    }

    static int recvfrom(int fd, long data, int length, int flags, long name, long nameBytes) {
        return RECVFROM.call(fd, data, length, flags, name, nameBytes);
    }

    static int recvmsg(int fd, long message, int flags) {
        return RECVMSG.call(fd, message, flags);
    }

    static int recvmmsg(int fd, long messages, int count, int flags) {
        return RECVMMSG.call(fd, messages, count, flags, 0, 0);
    }

    /** The port that an IP socket is bound to, or -1. */
    static int localPort(int fd) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(Messages.NAME_BYTES, Long.BYTES);
            MemorySegment length = arena.allocateFrom(JAVA_INT, Messages.NAME_BYTES);
            return GETSOCKNAME.call(fd, name.address(), length.address()) == 0
                    ? name.get(JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN), PORT_AT)
                    : -1;
        }
    }

    /** One word of an option's value, or 0 if the descriptor has no such option. */
    static int option(int fd, int level, int name, int word) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_INT, word + 1L);
            MemorySegment length = arena.allocateFrom(JAVA_INT, (int) value.byteSize());
            return GETSOCKOPT.call(fd, level, name, value.address(), length.address(), 0) == 0
                    ? value.getAtIndex(JAVA_INT, word)
                    : 0;
        }
    }

    static boolean setOption(int fd, int level, int name, int value) {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocateFrom(JAVA_INT, value).address();
            return SETSOCKOPT.call(fd, level, name, address, Integer.BYTES, 0) == 0;
        }
    }
}
