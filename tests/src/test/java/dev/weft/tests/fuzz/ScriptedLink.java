package dev.weft.tests.fuzz;

import dev.weft.kit.link.Link;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A byte stream in memory, whose other end is the fuzzer. It passes for TCP, so that libfabric's wire is reachable. */
public final class ScriptedLink implements Link {
    public final ByteArrayOutputStream written = new ByteArrayOutputStream();
    public boolean full;
    boolean closed;
    boolean aborted;

    private final ByteBuffer output = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
    private ByteBuffer input = ByteBuffer.allocate(0);
    private Runnable onReady = () -> {};
    private boolean ended;

    public void feed(byte[] bytes) {
        input = ByteBuffer.allocate(input.remaining() + bytes.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(input)
                .put(bytes)
                .flip();
        onReady.run();
    }

    void end() {
        ended = true;
        onReady.run();
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
    }

    @Override
    public boolean finishConnect() {
        return true;
    }

    @Override
    public int maxFrameBytes() {
        return output.capacity();
    }

    @Override
    public int claim(int bytes) {
        return full || closed ? FULL : 0;
    }

    @Override
    public ByteBuffer sendBuffer() {
        return output;
    }

    @Override
    public void commit(int bytes) {
        byte[] frame = new byte[bytes];
        output.get(0, frame);
        written.writeBytes(frame);
    }

    @Override
    public boolean flush() {
        return true;
    }

    // The buffer ends where the input does, so a read past what was offered throws.
    @Override
    public int poll(Reader reader) throws IOException {
        int taken = input.hasRemaining() ? reader.read(input, input.position(), input.remaining()) : 0;
        input.position(input.position() + taken);
        if (taken == 0 && ended) {
            throw new EOFException("the script has ended");
        }
        return taken;
    }

    @Override
    public boolean arm(boolean wantInput) {
        return true;
    }

    @Override
    public TcpEnds tcpEnds() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        return new TcpEnds(new InetSocketAddress(loopback, 1), new InetSocketAddress(loopback, 2));
    }

    @Override
    public void close() {
        closed = true;
        onReady = () -> {};
    }

    @Override
    public void abort() {
        aborted = true;
        close();
    }
}
