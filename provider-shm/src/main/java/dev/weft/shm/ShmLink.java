package dev.weft.shm;

import static java.util.Objects.requireNonNull;

import dev.weft.kit.link.Link;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.SharedFiles;
import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A ring each way, and a Unix socket beside them. The dialler names the rings' file on the socket. After that a byte on
 * it wakes an end that asked to be woken, and its end of stream means that the peer has closed or died.
 */
final class ShmLink implements Link {
    private static final long WAKE_ON_INPUT = 1;
    private static final long WAKE_ON_ROOM = 2;
    private static final int MAX_NAME_BYTES = 64;

    /**
     * A writer looks for a wake request without a fence after its frame, since one would cost more than the frame. So
     * the two can cross for as long as a store takes to leave a processor, and a sleeper looks once more after this.
     */
    private static final long SECOND_LOOK_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private final SocketChannel socket;
    private final SharedFiles files;
    private final Reactor.Watch watch;
    private final Reactor.Timer secondLook;
    private final int side;
    private final int ownWakeRequestAt;
    private final int peerWakeRequestAt;
    private final ByteBuffer scratch = ByteBuffer.allocate(MAX_NAME_BYTES);
    private Runnable onReady = () -> {};

    private @Nullable Segment segment;
    private @Nullable RingWriter writer;
    private @Nullable RingReader reader;
    private ByteBuffer memory = scratch;

    private boolean armed;
    private long armedNs;
    private boolean peerIsGone;

    ShmLink(SocketChannel socket, boolean dialled, SharedFiles files, Reactor reactor) throws IOException {
        this.socket = socket;
        this.files = files;
        side = dialled ? 0 : 1;
        ownWakeRequestAt = Segment.wakeRequestAt(side);
        peerWakeRequestAt = Segment.wakeRequestAt(1 - side);
        watch = reactor.watch(socket, SelectionKey.OP_READ, this::socketReady);
        secondLook = reactor.timer(this::lookAgain);
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
    }

    @Override
    public boolean finishConnect() throws IOException {
        if (segment == null && side == 0) {
            Segment created = use(Segment.create(files));
            socket.write(StandardCharsets.US_ASCII.encode(created.name() + "\n"));
        } else if (segment == null) {
            if (socket.read(scratch) < 0) {
                throw new EOFException("the connection was closed");
            }
            String received = StandardCharsets.US_ASCII
                    .decode(scratch.slice(0, scratch.position()))
                    .toString();
            if (received.contains("\n") || !scratch.hasRemaining()) {
                use(Segment.join(files.find(received.split("\n", 2)[0])));
            }
        }
        return segment != null;
    }

    private Segment use(Segment mapped) {
        segment = mapped;
        memory = mapped.memory;
        writer = new RingWriter(memory, mapped.ringAt(side), mapped.ringBytes, Segment.readPositionAt(1 - side));
        reader = new RingReader(memory, mapped.ringAt(1 - side), mapped.ringBytes, Segment.readPositionAt(side));
        return mapped;
    }

    private void socketReady() {
        if (segment != null) {
            try {
                peerIsGone |= socket.read(scratch.clear()) < 0;
            } catch (IOException e) {
                peerIsGone = true;
            }
            if (peerIsGone) {
                watch.interest(0);
            }
        }
        onReady.run();
    }

    @Override
    public int maxFrameBytes() {
        return Ring.maxFrameBytes(requireNonNull(segment).ringBytes);
    }

    @Override
    public int claim(int bytes) {
        return writer == null ? FULL : writer.claim(bytes);
    }

    // All of a send goes through one reference to the memory, so that the JIT checks that buffer once.
    @Override
    public ByteBuffer sendBuffer() {
        return requireNonNull(writer).memory;
    }

    @Override
    public void commit(int bytes) {
        ByteBuffer shared = sendBuffer();
        requireNonNull(writer).commit(bytes);
        wakePeerIfAsked(shared, WAKE_ON_INPUT);
    }

    @Override
    public boolean flush() {
        return true;
    }

    private void wakePeerIfAsked(ByteBuffer shared, long reason) {
        if ((Ring.getAcquire(shared, peerWakeRequestAt) & reason) != 0) {
            wakePeer();
        }
    }

    private void wakePeer() {
        Segment.LONGS.setVolatile(memory, peerWakeRequestAt, 0L);
        try {
            socket.write(scratch.clear().limit(1));
        } catch (IOException e) {
            // The peer has gone, which reading the socket shows.
        }
    }

    @Override
    public int poll(Reader consumer) throws IOException {
        RingReader ring = requireNonNull(reader);
        if (armed) {
            armed = false;
            Ring.setRelease(memory, ownWakeRequestAt, 0L);
        }
        boolean moved = ring.poll(consumer);
        if (ring.isRoomDue()) {
            ring.returnRoom();
            wakePeerIfAsked(memory, WAKE_ON_ROOM);
        }
        if (!moved && peerIsGone) {
            throw new EOFException("the connection was closed");
        }
        return moved ? 1 : 0;
    }

    @Override
    public boolean arm(boolean wantInput) {
        RingWriter ring = requireNonNull(writer);
        armed = true;
        Segment.LONGS.setVolatile(
                memory, ownWakeRequestAt, (wantInput ? WAKE_ON_INPUT : 0) | (ring.awaitsRoom() ? WAKE_ON_ROOM : 0));
        VarHandle.fullFence();
        peerIsGone |= requireNonNull(segment).isDeserted();
        if (ring.takeRoomNews()) {
            return false;
        }
        if (wantInput) {
            armedNs = System.nanoTime();
            secondLook.start(SECOND_LOOK_NS);
        }
        return !wantInput || !(peerIsGone || requireNonNull(reader).hasFrame());
    }

    private void lookAgain() {
        if (armed && requireNonNull(reader).hasFrame()) {
            onReady.run();
        } else if (armed && System.nanoTime() - armedNs < SECOND_LOOK_NS) {
            secondLook.start(SECOND_LOOK_NS);
        }
    }

    @Override
    public boolean pollsMemory() {
        return true;
    }

    @Override
    public Counts counts() {
        return new Counts(
                requireNonNull(writer).position(), requireNonNull(reader).position(), 0);
    }

    @Override
    public boolean outlivesClose() {
        return true;
    }

    @Override
    public SharedFiles sharedFiles() {
        return files;
    }

    @Override
    public void close() {
        onReady = () -> {};
        secondLook.cancel();
        if (segment != null) {
            segment.leave(peerIsGone);
        }
        // Only now: a peer that sees the socket end may empty the file.
        watch.close();
        segment = null;
        writer = null;
        reader = null;
        memory = scratch;
    }
}
