package dev.weft.udp.socket;

import dev.weft.Address;
import dev.weft.kit.natives.Errno;
import dev.weft.kit.natives.NativeFunction;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The form that moves many datagrams in one system call. */
public final class LinuxSocket implements PacketSocket {
    private static final int SLOTS = 8;
    private static final int SLOT_BYTES = 1 << 16;
    private static final int KNOWN_SOURCES = 1024;

    private static final int MSG_DONTWAIT = 0x40;
    private static final int EIO = 5;
    private static final int EAGAIN = 11;
    private static final int SO_DOMAIN = 39;
    private static final int AF_INET6 = 10;
    private static final int SO_MEMINFO = 55;
    private static final int SK_MEMINFO_DROPS = 8;
    private static final int IP_MTU_DISCOVER = 10;
    private static final int IPV6_MTU_DISCOVER = 23;

    /** Never fragment, and pay no heed to ICMP, which anyone can forge and many networks drop. */
    private static final int PMTUDISC_PROBE = 3;

    @SuppressWarnings("ArrayRecordComponent") // sources are never compared
    private record Source(byte[] name, InetSocketAddress address) {}

    private final DatagramChannel channel;
    private final int fd;
    private final boolean ipv6;
    private final boolean joins;
    private final ByteBuffer output = ByteBuffer.allocateDirect(SLOT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final ByteBuffer input =
            ByteBuffer.allocateDirect(SLOTS * SLOT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final long outputAddress = NativeFunction.addressOf(output);
    private final long inputAddress = NativeFunction.addressOf(input);
    private final Messages outgoing = new Messages(MAX_SEGMENTS);
    private final Messages incoming = new Messages(SLOTS);
    private final Errno errno = new Errno();
    private final byte[] sourceName = new byte[Messages.NAME_BYTES];
    private final @Nullable Source[] sources = new Source[KNOWN_SOURCES];
    private boolean offloads;
    private boolean quiet = true;
    private int slot;

    /**
     * Starts to drive a bound channel that does not block.
     *
     * @param cut whether the kernel may cut a send into datagrams
     * @param join whether it may join those that arrive. It then counts the drop of all that it joined as one.
     */
    public LinuxSocket(DatagramChannel channel, boolean cut, boolean join) throws IOException {
        this.channel = channel;
        fd = Descriptors.of(channel);
        ipv6 = Libc.option(fd, Libc.SOL_SOCKET, SO_DOMAIN, 0) == AF_INET6;

        offloads = cut && Messages.canCut(fd);
        joins = join;
        if (join) {
            Messages.allowJoining(fd);
        }
        for (int i = 0; i < SLOTS; i++) {
            incoming.setData(i, inputAddress + (long) i * SLOT_BYTES, SLOT_BYTES);
            incoming.prepareToReceive(i);
        }
    }

    /** After the close, the number may be another file's. */
    private int openFd() {
        return channel.isOpen() ? fd : -1;
    }

    @Override
    public ByteBuffer sendBuffer() {
        return output;
    }

    // Linux takes an IPv4 name on a socket that serves both families.
    @Override
    public Route routeTo(InetSocketAddress destination) {
        byte[] name = Address.of("udp", destination).toSocketAddressBytes();
        return (length, segmentBytes) ->
                length <= segmentBytes && sendOne(name, length) ? 1 : send(name, length, segmentBytes);
    }

    // The calls for one datagram cost the kernel 0.15 us less each than those for many. A failure is left to the other.
    private boolean sendOne(byte[] name, int length) {
        outgoing.setName(0, name);
        return Libc.sendto(openFd(), outputAddress, length, MSG_DONTWAIT, outgoing.nameAddress(0), name.length) >= 0;
    }

    // Only the dearer call tells how joined datagrams are to be parted.
    private int receiveOne() {
        int bytes = joins
                ? Libc.recvmsg(openFd(), incoming.address(), MSG_DONTWAIT)
                : Libc.recvfrom(
                        openFd(),
                        inputAddress,
                        SLOT_BYTES,
                        MSG_DONTWAIT,
                        incoming.nameAddress(0),
                        incoming.nameLengthAddress(0));
        incoming.setReceivedBytes(0, bytes);
        return bytes < 0 ? 0 : 1;
    }

    private int send(byte[] name, int length, int segmentBytes) throws IOException {
        boolean kernelCuts = offloads && length > segmentBytes;
        int step = kernelCuts ? length : segmentBytes;
        int count = 0;
        int at = 0;
        do {
            outgoing.setName(count, name);
            outgoing.setData(count, outputAddress + at, Math.min(step, length - at));
            outgoing.setSegmentBytes(count++, kernelCuts ? segmentBytes : 0);
            at += step;
        } while (at < length);
        int sent = Libc.sendmmsg(openFd(), outgoing.address(), count, MSG_DONTWAIT, errno);
        if (sent >= 0) {
            return kernelCuts ? Math.ceilDiv(length, segmentBytes) : sent;
        }
        if (errno.value() == EIO && kernelCuts) {
            offloads = false; // This is how Linux refuses a device that cannot compute checksums.
            return send(name, length, segmentBytes);
        }
        if (errno.value() != EAGAIN) {
            throw new IOException(errno.text());
        }
        return 0;
    }

    // The first datagram after a quiet spell is handed over without the kernel looking for a second.
    @Override
    public int receive(Receiver receiver) {
        int messages = quiet ? receiveOne() : Libc.recvmmsg(openFd(), incoming.address(), SLOTS, MSG_DONTWAIT);
        quiet = messages <= 0;
        int count = 0;
        for (slot = 0; slot < messages; slot++) {
            int length = incoming.receivedBytes(slot);
            int segmentBytes = incoming.receivedSegmentBytes(slot);
            incoming.prepareToReceive(slot);
            int at = 0;
            do {
                receiver.receive(input, slot * SLOT_BYTES + at, Math.min(segmentBytes, length - at));
                at += segmentBytes;
                count++;
            } while (at < length);
        }
        return count;
    }

    @Override
    public InetSocketAddress source() {
        incoming.getName(slot, sourceName);
        int hash = (Arrays.hashCode(sourceName) * 0x9e3779b9) >>> 16;
        // Each name has two places, so that two senders that take turns do not evict each other.
        int first = hash % KNOWN_SOURCES;
        for (int i = 0; i < 2; i++) {
            Source known = sources[first ^ i];
            if (known != null && Arrays.equals(known.name(), sourceName)) {
                return known.address();
            }
        }
        InetSocketAddress address =
                Address.fromSocketAddressBytes("udp", sourceName).toSocketAddress();
        sources[first ^ 1] = sources[first] == null ? sources[first ^ 1] : sources[first];
        sources[first] = new Source(sourceName.clone(), address);
        return address;
    }

    @Override
    public boolean forbidFragments() {
        return Libc.setOption(fd, Libc.SOL_IP, IP_MTU_DISCOVER, PMTUDISC_PROBE)
                && (!ipv6 || Libc.setOption(fd, Libc.SOL_IPV6, IPV6_MTU_DISCOVER, PMTUDISC_PROBE));
    }

    @Override
    public long drops() {
        return Integer.toUnsignedLong(Libc.option(openFd(), Libc.SOL_SOCKET, SO_MEMINFO, SK_MEMINFO_DROPS));
    }
}
