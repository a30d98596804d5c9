package dev.weft.udp.protocol;

import static java.util.Objects.requireNonNull;

import dev.weft.Settings;
import dev.weft.kit.link.Link;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A reliable byte stream each way. Its owner calls {@link #transmit} after packets have arrived, after it has written,
 * and when {@link #deadlineNs()} says so, and {@link #runTimers} before the last of these.
 */
public final class Connection {
    /** The most that can be claimed at once. */
    public static final int MAX_CLAIM_BYTES = 48 * 1024;

    /** Silence is counted in ticks, so that a pause of this side, however long, counts as one. */
    private static final int TICKS_PER_TIMEOUT = 10;

    /** The timeout counts from the first ping: until then the peer has had nothing to answer. */
    private static final int TICKS_BEFORE_PING = 2;

    private static final long FIRST_SETUP_TIMEOUT_NS = 5_000_000;

    private record Halves(Incoming incoming, Outgoing outgoing) {}

    private final Switchboard board;
    private final Wire wire;
    private final int maxDatagramBytes;
    private final Backoff setupBackoff;
    private final long nonce;
    private Runnable onPacket = () -> {};

    /** The dialler's nonce until the cookie has come, which is when the halves are made. */
    private long id;

    private @Nullable Halves halves;
    private boolean open;
    private long setupNs;
    private long tickNs;
    private int silentTicks;
    private @Nullable IOException end;

    Connection(Switchboard board, Wire wire, long nonce, int maxDatagramBytes, long nowNs) {
        this.board = board;
        this.wire = wire;
        this.nonce = nonce;
        this.maxDatagramBytes = maxDatagramBytes;
        id = nonce;
        setupBackoff = new Backoff(board.limits);
        tickNs = nowNs + board.limits.timeoutNs() / TICKS_PER_TIMEOUT;
    }

    /** Sets what runs when a packet has changed the connection. It must only take note. */
    public void onPacket(Runnable callback) {
        onPacket = callback;
    }

    /** Has only a little of the stream kept at a time, while the peer has proved nothing but its address. */
    public void setStranger(boolean stranger) {
        incoming().setStranger(stranger);
    }

    /** Where its packets go. */
    public InetSocketAddress peer() {
        return wire.peer;
    }

    /** Whether set-up has completed. It stays true after the end. */
    public boolean isOpen() {
        return open;
    }

    /** Why nothing more will arrive, or null. What has arrived can still be read. */
    public @Nullable IOException end() {
        return end;
    }

    long id() {
        return id;
    }

    /** Both directions count their packets and bytes from the id's high half, so any connection may wrap around. */
    void identify(long newId) {
        id = newId;
        long first = id >>> 32;
        Incoming incoming = new Incoming(first, board.limits.windowBytes());
        halves = new Halves(incoming, new Outgoing(wire, id ^ 1, first, incoming, board.limits, maxDatagramBytes));
        setupBackoff.reset();
        setupNs = 0;
    }

    boolean awaitsCookie() {
        return halves == null;
    }

    private Incoming incoming() {
        return requireNonNull(halves).incoming();
    }

    private Outgoing outgoing() {
        return requireNonNull(halves).outgoing();
    }

    /** Takes a packet that bears its id. */
    void receive(Packet packet, long nowNs) {
        switch (packet.type()) {
            case Packet.COOKIE -> board.rename(this, packet.token() & ~1);
            case Packet.RESET ->
                finish(new EOFException("it does not know the connection: it has closed or restarted"));
            case Packet.CONNECT -> {
                open = true;
                incoming().acknowledgeNow();
            }
            default -> {
                if (!incoming().admits(packet) || !outgoing().acknowledge(packet, nowNs)) {
                    return;
                }
                open = true;
                if (packet.type() != Packet.ACK) {
                    incoming().receive(packet, nowNs);
                }
                if (packet.type() == Packet.CLOSE) {
                    finish(new EOFException("the connection was closed"));
                }
            }
        }
        silentTicks = 0;
        onPacket.run();
    }

    /** As {@link Link#claim}. */
    public int claim(int bytes) {
        return open && end == null ? outgoing().claim(bytes) : Link.FULL;
    }

    /** The buffer of the latest claim. */
    public ByteBuffer sendBuffer() {
        return outgoing().buffer();
    }

    /** Adds bytes of the latest claim to the stream. Returns whether {@link #transmitFullBursts} has something to do. */
    public boolean commit(int bytes) {
        outgoing().commit(bytes);
        return outgoing().hasFullBurst();
    }

    /** Whether some committed bytes have never been sent. */
    public boolean hasUnsent() {
        return open && outgoing().unsentBytes() > 0;
    }

    /** -1 until it opens, and then an offset that grows with each byte that becomes readable. */
    public long receivedOffset() {
        return open ? incoming().received() : -1;
    }

    /** As {@link Link#counts}, once it is open. */
    public Link.Counts counts() {
        long first = id >>> 32;
        return new Link.Counts(
                outgoing().sentOffset() - first,
                incoming().received() - first,
                outgoing().retransmits());
    }

    /** The bytes that {@link #read} would offer. */
    public int readableBytes() {
        return open ? incoming().readableBytes() : 0;
    }

    /** Offers all readable bytes in one piece, and returns how many were taken. It may move the deadline forward. */
    public int read(Link.Reader reader) throws IOException {
        return readableBytes() == 0 ? 0 : incoming().read(reader);
    }

    /** Sends while there is enough for a full system call, and leaves the rest to be added to. */
    public void transmitFullBursts(long nowNs) {
        boolean sent = end == null;
        while (sent && outgoing().hasFullBurst()) {
            sent = outgoing().sendBurst(nowNs);
        }
    }

    /** Sends all that is due and allowed. */
    public void transmit(long nowNs) {
        if (end != null) {
            return;
        }
        if (!open) {
            transmitSetup(nowNs);
            return;
        }
        boolean sent;
        do {
            sent = outgoing().sendBurst(nowNs);
        } while (sent);
        if (nowNs >= incoming().ackNs()) {
            outgoing().sendAck(nowNs);
        }
    }

    private void transmitSetup(long nowNs) {
        if (nowNs >= setupNs) {
            setupNs = nowNs + setupBackoff.delayNs(FIRST_SETUP_TIMEOUT_NS);
            setupBackoff.onTimeout();
            if (awaitsCookie()) {
                wire.sendSetup(Packet.HELLO, nonce, 0);
            } else {
                wire.sendSetup(Packet.CONNECT, id ^ 1, nonce);
            }
            IOException refusal = wire.refusal();
            if (refusal != null) {
                finish(refusal);
            }
        }
    }

    /** When it next has something to do of its own accord; {@link Long#MAX_VALUE} after the end. */
    public long deadlineNs() {
        if (end != null) {
            return Limits.NEVER;
        }
        return Math.min(tickNs, open ? Math.min(incoming().ackNs(), outgoing().deadlineNs()) : setupNs);
    }

    /** Acts on the timeouts that have expired. Hand it the packets that are waiting first. */
    public void runTimers(long nowNs) {
        if (end == null && nowNs >= tickNs) {
            tick(nowNs);
        }
        if (end == null && open) {
            outgoing().runTimers(nowNs);
        }
    }

    private void tick(long nowNs) {
        tickNs = nowNs + board.limits.timeoutNs() / TICKS_PER_TIMEOUT;
        if (++silentTicks >= TICKS_BEFORE_PING + TICKS_PER_TIMEOUT) {
            IOException refusal = wire.refusal();
            finish(new IOException("it has been silent for " + board.limits.timeoutNs() / 1_000_000 + " ms ("
                    + Settings.PEER_TIMEOUT + ")" + (refusal == null ? "" : ": " + refusal.getMessage())));
        } else if (open) {
            incoming().trim();
            outgoing().trim();
            if (silentTicks >= TICKS_BEFORE_PING) {
                outgoing().sendPing(Packet.HEADER_BYTES, nowNs);
            }
        }
    }

    /** Ends at once, and tells the peer. Bytes that it has not acknowledged may be lost, and none can be read after it. */
    public void close(long nowNs) {
        if (end == null) {
            if (halves != null) {
                outgoing().sendClose(nowNs);
            }
            finish(new EOFException("the connection was closed at this end"));
        }
        if (halves != null) { // Spare operation records can refer to a closed link for long.
            incoming().free();
            outgoing().free();
        }
    }

    private void finish(IOException reason) {
        end = reason;
        board.forget(this);
    }
}
