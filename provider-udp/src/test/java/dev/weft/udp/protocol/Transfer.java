package dev.weft.udp.protocol;

import dev.weft.kit.link.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** Writes a pattern into one connection in pieces of random size, and checks every byte that comes out of the other. */
final class Transfer {
    long readBytes;
    boolean stalled;

    private final Network network;
    private final Connection from;
    private final Connection to;
    private final long totalBytes;
    private long writtenBytes;

    Transfer(Network network, Connection from, Connection to, long totalBytes) {
        this.network = network;
        this.from = from;
        this.to = to;
        this.totalBytes = totalBytes;
    }

    Transfer(Network network, Host.Pair pair, long totalBytes) {
        this(network, pair.dialler(), pair.listener(), totalBytes);
    }

    private static byte byteAt(long position) {
        return (byte) ((position * 0x9e3779b97f4a7c15L) >>> 56);
    }

    /** Writes and reads what it can, and returns whether all has arrived. */
    boolean pump() {
        write();
        from.transmit(network.nowNs);
        try {
            int taken = 1;
            while (!stalled && taken > 0) {
                taken = to.read(this::check);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return readBytes == totalBytes;
    }

    void finish() {
        network.runUntil(this::pump);
    }

    void write() {
        while (writtenBytes < totalBytes) {
            int most = network.random.nextBoolean() ? 100 : Connection.MAX_CLAIM_BYTES;
            int bytes = (int) Math.min(1 + network.random.nextInt(most), totalBytes - writtenBytes);
            int at = from.claim(bytes);
            if (at == Link.FULL) {
                return;
            }
            ByteBuffer buffer = from.sendBuffer();
            for (int i = 0; i < bytes; i++) {
                buffer.put(at + i, byteAt(writtenBytes++));
            }
            if (from.commit(bytes)) {
                from.transmitFullBursts(network.nowNs);
            }
        }
    }

    // Like the engine at a partial header, it leaves a few bytes until more have come.
    private int check(ByteBuffer buffer, int offset, int length) {
        int taken = readBytes + length == totalBytes ? length : Math.max(0, length - network.random.nextInt(8));
        for (int i = 0; i < taken; i++) {
            if (readBytes == totalBytes || buffer.get(offset + i) != byteAt(readBytes++)) {
                throw new AssertionError("the stream is wrong near byte " + readBytes);
            }
        }
        return taken;
    }
}
