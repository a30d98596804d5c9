package dev.weft.udp.socket;

import dev.weft.kit.natives.NativeFunction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An array of {@code struct mmsghdr} for 64-bit Linux, each with one {@code iovec}, a name and one control message. */
final class Messages {
    /** Holds a {@code sockaddr_in6}, in whole words. */
    static final int NAME_BYTES = 32;

    private static final int UDP_SEGMENT = 103;
    private static final int UDP_GRO = 104;

    private static final int HEADER_BYTES = 64;
    private static final int MSG_NAME = 0;
    private static final int MSG_NAMELEN = 8;
    private static final int MSG_IOV = 16;
    private static final int MSG_IOVLEN = 24;
    private static final int MSG_CONTROL = 32;
    private static final int MSG_CONTROLLEN = 40;
    private static final int MSG_LEN = 56;

    // What each header points to follows the array.
    private static final int IOV_BASE = 0;
    private static final int IOV_LEN = 8;
    private static final int CMSG_LEN = 16;
    private static final int CMSG_LEVEL = 24;
    private static final int CMSG_TYPE = 28;
    private static final int CMSG_DATA = 32;
    private static final int NAME = 40;
    private static final int CONTROL_BYTES = NAME - CMSG_LEN;
    private static final int PARTS_BYTES = NAME + NAME_BYTES;

    private final int count;
    private final ByteBuffer memory;
    private final long address;

    Messages(int count) {
        this.count = count;
        memory = ByteBuffer.allocateDirect(count * (HEADER_BYTES + PARTS_BYTES)).order(ByteOrder.nativeOrder());
        address = NativeFunction.addressOf(memory);
        for (int i = 0; i < count; i++) {
            memory.putLong(i * HEADER_BYTES + MSG_NAME, address + parts(i) + NAME)
                    .putLong(i * HEADER_BYTES + MSG_IOV, address + parts(i) + IOV_BASE)
                    .putLong(i * HEADER_BYTES + MSG_IOVLEN, 1)
                    .putLong(i * HEADER_BYTES + MSG_CONTROL, address + parts(i) + CMSG_LEN);
        }
    }

    private int parts(int index) {
        return count * HEADER_BYTES + index * PARTS_BYTES;
    }

    long address() {
        return address;
    }

    void setData(int index, long dataAddress, int length) {
        memory.putLong(parts(index) + IOV_BASE, dataAddress).putLong(parts(index) + IOV_LEN, length);
    }

    void setName(int index, byte[] name) {
        memory.put(parts(index) + NAME, name).putInt(index * HEADER_BYTES + MSG_NAMELEN, name.length);
    }

    long nameAddress(int index) {
        return address + parts(index) + NAME;
    }

    long nameLengthAddress(int index) {
        return address + (long) index * HEADER_BYTES + MSG_NAMELEN;
    }

    void getName(int index, byte[] name) {
        memory.get(parts(index) + NAME, name);
    }

    /** Has the kernel cut the message into datagrams of this size; with 0, it sends the message whole. */
    void setSegmentBytes(int index, int segmentBytes) {
        memory.putLong(index * HEADER_BYTES + MSG_CONTROLLEN, segmentBytes == 0 ? 0 : CONTROL_BYTES)
                .putLong(parts(index) + CMSG_LEN, CMSG_DATA - CMSG_LEN + Character.BYTES)
                .putInt(parts(index) + CMSG_LEVEL, Libc.SOL_UDP)
                .putInt(parts(index) + CMSG_TYPE, UDP_SEGMENT)
                .putChar(parts(index) + CMSG_DATA, (char) segmentBytes);
    }

    /** Restores the sizes that a receive overwrites. */
    void prepareToReceive(int index) {
        memory.putInt(index * HEADER_BYTES + MSG_NAMELEN, NAME_BYTES)
                .putLong(index * HEADER_BYTES + MSG_CONTROLLEN, CONTROL_BYTES);
    }

    void setReceivedBytes(int index, int bytes) {
        memory.putInt(index * HEADER_BYTES + MSG_LEN, bytes);
    }

    int receivedBytes(int index) {
        return memory.getInt(index * HEADER_BYTES + MSG_LEN);
    }

    /** The size of the datagrams that the kernel has joined into this message. */
    int receivedSegmentBytes(int index) {
        boolean joined = memory.getLong(index * HEADER_BYTES + MSG_CONTROLLEN) != 0
                && memory.getInt(parts(index) + CMSG_LEVEL) == Libc.SOL_UDP
                && memory.getInt(parts(index) + CMSG_TYPE) == UDP_GRO;
        return joined ? memory.getInt(parts(index) + CMSG_DATA) : receivedBytes(index);
    }

    /** Lets the kernel join the datagrams that it receives, if it can. */
    static void allowJoining(int fd) {
        Libc.setOption(fd, Libc.SOL_UDP, UDP_GRO, 1);
    }

    /** Whether the kernel can cut a send into datagrams. */
    static boolean canCut(int fd) {
        return Libc.setOption(fd, Libc.SOL_UDP, UDP_SEGMENT, 0);
    }
}
