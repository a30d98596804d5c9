package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.kit.link.Link;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Reads one connection's frames, and steers each payload to its place as it arrives, in whatever pieces. A frame that
 * there is no room for stalls the connection until there is.
 */
final class Inbound implements Link.Reader {
    private static final int MIN_BULK_BYTES = 32 * 1024;

    /** The most that a peer's header can take on either wire. */
    private static final int MAX_HEADER_BYTES = 256;

    final Deliveries deliveries;
    final RemoteAccess remoteAccess;
    final Answers answers;
    private final Session session;
    private final Link link;
    private final Link.@Nullable BulkPath bulkPath;
    private final Codec codec;
    private final Loan loan;
    private final Frame frame = new Frame();
    private final Cursor nowhere = new Cursor();

    private final @Nullable MessageRuns runs;
    /** The start of a header that the link's bytes ended in. */
    private @Nullable ByteBuffer cutHeader;

    private int cutBytes;
    private Cursor sink = nowhere;
    private int payloadLeft;
    private long messagesStarted;
    private boolean stalled;
    private boolean heardGoodbye;

    Inbound(Session session, Link link, Codec codec, Loan loan, @Nullable Bypass bypass, @Nullable RdmaTransfers rdma) {
        this.session = session;
        this.link = link;
        this.codec = codec;
        this.loan = loan;
        bulkPath = link.bulkPath();
        Codec.PlainMessages plain = codec.plainMessages();
        runs = plain == null ? null : new MessageRuns(plain, session.peer, loan);
        deliveries = new Deliveries(session, loan, nowhere, rdma);
        remoteAccess = new RemoteAccess(session, loan, link.sharedFiles() != null, rdma == null ? null : rdma.regions);
        answers = new Answers(session, bypass, nowhere);
    }

    long messagesReceived() {
        return messagesStarted + (runs == null ? 0 : runs.delivered);
    }

    boolean isStalled() {
        return stalled;
    }

    boolean heardGoodbye() {
        return heardGoodbye;
    }

    boolean isBetweenFrames() {
        return (payloadLeft | cutBytes) == 0 && !stalled;
    }

    /** Reads a bounded amount, and returns whether there was any. */
    boolean poll() throws IOException {
        if (stalled) {
            if (!start()) {
                return false;
            }
            link.arm(true);
            session.signal();
            return true;
        }
        if (payloadLeft >= MIN_BULK_BYTES && canReceiveInBulk()) {
            int bytes = requireNonNull(bulkPath)
                    .receive(sink.unlimitedBuffer(), sink.offset(), Math.min(payloadLeft, sink.pieceBytes()));
            if (bytes >= 0) {
                sink.advance(bytes);
                received(bytes);
                return bytes > 0;
            }
        }
        return link.poll(this) > 0;
    }

    private boolean canReceiveInBulk() {
        return bulkPath != null
                && frame.payloadBytes > Codec.EAGER_BYTES
                && sink.pieceBytes() >= MIN_BULK_BYTES
                && sink.buffer().isDirect();
    }

    @Override
    public int read(ByteBuffer in, int offset, int length) throws ProtocolException {
        int taken = 0;
        while (taken < length && !stalled && !heardGoodbye) {
            int bytes = runs != null && isBetweenFrames() ? runs.deliver(in, offset + taken, length - taken) : 0;
            taken += bytes > 0 ? bytes : step(in, offset + taken, length - taken);
        }
        return taken;
    }

    @Override
    public int readAlike(ByteBuffer in, int offset, int length, int strideBytes, int count) {
        return runs == null || !isBetweenFrames() || heardGoodbye
                ? 0
                : runs.deliver(in, offset, length, strideBytes, count);
    }

    /** Takes one header, or what is here of one payload. */
    private int step(ByteBuffer in, int at, int available) throws ProtocolException {
        if (payloadLeft > 0) {
            int bytes = Math.min(payloadLeft, available);
            sink.fill(in, at, bytes);
            received(bytes);
            return bytes;
        }
        int headerBytes = cutBytes == 0 ? codec.decode(in, at, available, frame) : 0;
        if (headerBytes == 0) {
            return continueHeader(in, at, available);
        }
        start();
        return headerBytes;
    }

    // Leaving the bytes with a link that keeps frames whole would have it offer them for ever.
    private int continueHeader(ByteBuffer in, int at, int available) throws ProtocolException {
        if (cutHeader == null) {
            cutHeader = ByteBuffer.allocate(MAX_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        }
        int before = cutBytes;
        cutBytes += Math.min(available, MAX_HEADER_BYTES - before);
        cutHeader.put(before, in, at, cutBytes - before);
        int headerBytes = codec.decode(cutHeader, 0, cutBytes, frame);
        if (headerBytes == 0 && cutBytes == MAX_HEADER_BYTES) {
            throw new ProtocolException("the peer sent a header of more than " + MAX_HEADER_BYTES + " bytes");
        }
        if (headerBytes == 0) {
            return cutBytes - before;
        }
        cutBytes = 0;
        start();
        return headerBytes - before;
    }

    private void received(int bytes) throws ProtocolException {
        payloadLeft -= bytes;
        if (payloadLeft == 0) {
            finish();
        }
    }

    private boolean start() throws ProtocolException {
        Cursor place = switch (frame.kind) {
            case MESSAGE -> deliveries.startMessage(frame);
            case BODY -> deliveries.startBody(frame);
            case WRITE -> remoteAccess.startWrite(frame);
            case ATOMIC -> remoteAccess.startAtomic(frame);
            case RESULT -> answers.startResult(frame);
            default -> handleWithoutPayload() ? nowhere : null;
        };
        stalled = place == null;
        if (place == null) {
            link.arm(false);
            loan.stall(session);
            return false;
        }
        messagesStarted += frame.kind == Frame.Kind.MESSAGE || frame.kind == Frame.Kind.OFFER ? 1 : 0;
        sink = place;
        payloadLeft = frame.payloadBytes;
        received(0);
        return true;
    }

    private boolean handleWithoutPayload() throws ProtocolException {
        if (frame.payloadBytes != 0) {
            throw new ProtocolException("a " + frame.kind + " frame has a payload");
        }
        switch (frame.kind) {
            case OFFER -> {
                return deliveries.offered(frame);
            }
            case PULL -> session.outbound.pulled(frame.id, frame.length, Framing.placeOf(frame));
            case READ -> remoteAccess.read(frame);
            case MAP -> remoteAccess.describe(frame);
            case REVOKE -> remoteAccess.revoked(frame.id);
            case REPLY -> answers.replied(frame);
            case CREDIT -> session.credited(frame);
            case NEED -> loan.asked(frame);
            default -> heardGoodbye = true;
        }
        return true;
    }

    private void finish() throws ProtocolException {
        sink = nowhere;
        switch (frame.kind) {
            case MESSAGE -> deliveries.finishMessage(frame);
            case BODY -> deliveries.finishBody(frame);
            case WRITE -> remoteAccess.finishWrite(frame);
            case ATOMIC -> remoteAccess.finishAtomic(frame);
            case RESULT -> answers.finishResult(frame);
            default -> {}
        }
    }

    /** Drops the rest of the payload that is arriving, if it is this operation's. */
    void stopFilling(Op op) {
        if (sink == op.cursor()) {
            sink = nowhere;
        }
    }

    /** Drops the rest of the write that is arriving, if it is aimed at this region, and tells the peer if need be. */
    void revoke(long key) {
        if (payloadLeft > 0 && frame.kind == Frame.Kind.WRITE && frame.ranges.indexOf(key) >= 0) {
            remoteAccess.revokeWrite();
        }
        remoteAccess.closed(key);
    }
}
