package dev.weft.kit.link;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A link over a socket channel. Commits gather in a borrowed buffer until a flush, or until it is full. A link
 * that can borrow none writes at once, and keeps on the heap what the socket does not take.
 */
final class StreamLink implements Link, Link.BulkPath {
    private static final byte[] NOTHING = {};
    private static final int KEPT_LEFTOVER_BYTES = 512;

    /** After a bulk payload comes a header, and most likely another such payload, which should not be copied. */
    private static final int READ_AFTER_BULK_BYTES = 256;

    private final SocketChannel channel;
    private final StreamLinks buffers;
    private final Reactor.Watch watch;
    private Runnable onReady = () -> {};

    private @Nullable ByteBuffer output;
    private int outputStart;
    private int outputEnd;
    private long bytesSent;
    private boolean wantsRoom;
    private boolean outputBroken;
    private boolean wroteLately;
    private long writtenNs;
    private TcpTable.Output tcpOutput = TcpTable.Output.ACKNOWLEDGED;

    private byte[] leftover = NOTHING;
    private int leftoverBytes;
    private long bytesReceived;
    private int readLimit = StreamLinks.BUFFER_BYTES;
    private boolean wantsInput = true;
    private @Nullable IOException end;

    StreamLink(SocketChannel channel, Reactor reactor, StreamLinks buffers) throws IOException {
        this.channel = channel;
        this.buffers = buffers;
        int operations = channel.isConnected() ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT;
        watch = reactor.watch(channel, operations, () -> onReady.run());
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
    }

    @Override
    public boolean finishConnect() throws IOException {
        if (!channel.finishConnect()) {
            return false;
        }
        // TCP connects a socket to itself when it is given the very port that it dials.
        if (channel.getRemoteAddress() instanceof InetSocketAddress remote
                && remote.equals(channel.getLocalAddress())) {
            throw new ConnectException("Connection refused");
        }
        updateInterest();
        return true;
    }

    @Override
    public int maxFrameBytes() {
        return StreamLinks.BUFFER_BYTES;
    }

    @Override
    public int claim(int bytes) {
        if (outputBroken || (output != null && outputEnd + bytes > output.capacity() && !flush())) {
            return FULL;
        }
        if (output == null) {
            output = buffers.borrow();
        }
        return outputEnd;
    }

    @Override
    public ByteBuffer sendBuffer() {
        return requireNonNull(output);
    }

    @Override
    public void commit(int bytes) {
        outputEnd += bytes;
        if (buffers.isCommon(output)) {
            flush();
        }
    }

    @Override
    public boolean flush() {
        ByteBuffer gathered = output;
        if (gathered != null) {
            try {
                if (outputEnd > outputStart) {
                    // For a heap buffer the JDK would allocate a direct one, and may have run out.
                    ByteBuffer direct = gathered.isDirect()
                            ? gathered
                            : buffers.common().put(outputStart, gathered, outputStart, outputEnd - outputStart);
                    bytesSent += channel.write(direct.limit(outputEnd).position(outputStart));
                    outputStart = direct.position();
                    direct.clear();
                }
                wrote(outputStart == outputEnd);
            } catch (IOException e) {
                breakOutput();
            }
        }
        return output == null && !outputBroken;
    }

    @Override
    public int send(ByteBuffer buffer, int offset, int length) {
        if (outputBroken || (output != null && !output.isDirect() && !flush())) {
            return 0;
        }
        ByteBuffer payload = buffer.slice(offset, length);
        ByteBuffer gathered = output;
        try {
            if (gathered == null) {
                bytesSent += channel.write(payload);
            } else {
                bytesSent += channel.write(
                        new ByteBuffer[] {gathered.limit(outputEnd).position(outputStart), payload});
                outputStart = gathered.position();
                gathered.clear();
            }
            wrote(!payload.hasRemaining());
        } catch (IOException e) {
            breakOutput();
        }
        return payload.position();
    }

    private void wrote(boolean all) {
        wroteLately = true;
        if (outputStart == outputEnd) {
            releaseOutput();
        } else if (buffers.isCommon(output)) {
            outputEnd -= outputStart;
            output = ByteBuffer.allocate(outputEnd).put(0, sendBuffer(), outputStart, outputEnd);
            outputStart = 0;
        }
        if (wantsRoom == all) {
            wantsRoom = !all;
            updateInterest();
            if (all) {
                onReady.run(); // The room that a failed claim waits for, which the selector will no longer report.
            }
        }
    }

    // Reading meets the same fault, after the input that is still to be delivered.
    private void breakOutput() {
        outputBroken = true;
        releaseOutput();
        wrote(true);
    }

    private void releaseOutput() {
        if (output != null) {
            buffers.giveBack(output);
            output = null;
        }
        outputStart = 0;
        outputEnd = 0;
    }

    @Override
    public int poll(Reader reader) throws IOException {
        ByteBuffer input = buffers.input();
        if (leftoverBytes > 0) {
            input.put(leftover, 0, leftoverBytes);
        }
        int arrived = read(input.limit(Math.min(leftoverBytes + readLimit, input.capacity())));
        int available = leftoverBytes + arrived;
        int taken = 0;
        if (available > 0) {
            readLimit = StreamLinks.BUFFER_BYTES;
            taken = reader.read(input, 0, available);
            keep(input, taken, available - taken);
        }
        if (taken == 0 && end != null) {
            throw end;
        }
        if (taken > 0 && (leftoverBytes > 0 || end != null)) {
            onReady.run();
        }
        return Math.max(arrived, taken);
    }

    private void keep(ByteBuffer input, int offset, int length) {
        leftoverBytes = length;
        if (length > leftover.length || leftover.length > KEPT_LEFTOVER_BYTES) {
            leftover = new byte[Math.max(length, KEPT_LEFTOVER_BYTES)];
        }
        if (length > 0) {
            input.get(offset, leftover, 0, length);
        }
    }

    @Override
    public int receive(ByteBuffer buffer, int offset, int length) {
        if (leftoverBytes > 0) {
            return -1;
        }
        readLimit = READ_AFTER_BULK_BYTES;
        int arrived = read(buffer.slice(offset, length));
        return end == null ? arrived : -1;
    }

    private int read(ByteBuffer into) {
        if (end == null) {
            try {
                int arrived = channel.read(into);
                if (arrived >= 0) {
                    bytesReceived += arrived;
                    return arrived;
                }
                end = new EOFException("the connection was closed");
            } catch (IOException e) {
                end = e;
            }
        }
        return 0;
    }

    @Override
    public boolean arm(boolean wantInput) {
        if (wantsInput != wantInput) {
            wantsInput = wantInput;
            updateInterest();
        }
        return true;
    }

    @Override
    public void disarm() {
        arm(false);
    }

    private void updateInterest() {
        watch.interest((wantsInput ? SelectionKey.OP_READ : 0) | (wantsRoom ? SelectionKey.OP_WRITE : 0));
    }

    @Override
    public Counts counts() {
        return new Counts(bytesSent, bytesReceived, 0);
    }

    @Override
    public BulkPath bulkPath() {
        return this;
    }

    @Override
    public @Nullable TcpEnds tcpEnds() {
        try {
            return channel.getRemoteAddress() instanceof InetSocketAddress remote
                    ? new TcpEnds((InetSocketAddress) channel.getLocalAddress(), remote)
                    : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isUnanswered() {
        if (wroteLately) {
            wroteLately = false;
            writtenNs = System.nanoTime();
        } else if (tcpOutput == TcpTable.Output.ACKNOWLEDGED) {
            return false; // Keep-alive watches over it.
        }
        TcpEnds ends = tcpEnds();
        tcpOutput = ends == null ? TcpTable.Output.ACKNOWLEDGED : buffers.tcpTable.of(ends, writtenNs);
        return tcpOutput == TcpTable.Output.UNANSWERED;
    }

    @Override
    public void shutdownOutput() {
        try {
            channel.shutdownOutput();
        } catch (IOException e) {
            breakOutput();
        }
    }

    @Override
    public void close() {
        onReady = () -> {};
        outputBroken = true;
        releaseOutput();
        watch.close();
    }
}
