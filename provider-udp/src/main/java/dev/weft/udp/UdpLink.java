package dev.weft.udp;

import dev.weft.Address;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Reactor;
import dev.weft.udp.protocol.Connection;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A connection as the engine sees it: a byte stream. It gives the connection its time and its timer. */
final class UdpLink implements Link {
    private static final long NEVER = Long.MAX_VALUE;

    /** Bounds the reading that precedes a timeout, which a flood could otherwise put off for ever. */
    private static final int MAX_BATCHES_BEFORE_TIMEOUT = 16;

    private final ReliablePort port;
    private final Connection connection;
    private final Reactor.Timer timer;
    private Runnable onReady = () -> {};
    private long timerNs = NEVER;
    private boolean touched;
    private boolean queued;
    private boolean polling;
    private boolean wantsRoom;
    private long offeredOffset = -1;

    UdpLink(ReliablePort port, Connection connection) {
        this.port = port;
        this.connection = connection;
        timer = port.reactor.timer(this::expire);
        connection.onPacket(this::touch);
    }

    private void touch() {
        if (!touched) {
            touched = true;
            port.touched(this);
        }
    }

    void afterPackets(long nowNs) {
        touched = false;
        transmit(nowNs);
        queueIfReady();
    }

    private void expire() {
        timerNs = NEVER;
        if (connection.deadlineNs() <= port.nowNs()) {
            // The answer may be waiting in the socket, if this side has been away.
            int batches = 0;
            while (batches < MAX_BATCHES_BEFORE_TIMEOUT && port.read()) {
                batches++;
            }
        }
        long nowNs = port.nowNs();
        connection.runTimers(nowNs);
        transmit(nowNs);
        queueIfReady();
        port.announce();
    }

    void transmit(long nowNs) {
        connection.transmit(nowNs);
        schedule(nowNs);
    }

    // Most packets only put the deadline off. The timer is left to expire early then, which is cheaper than moving it.
    private void schedule(long nowNs) {
        long deadlineNs = connection.deadlineNs();
        if (deadlineNs < timerNs) {
            timerNs = deadlineNs;
            timer.cancel();
            timer.start(deadlineNs - nowNs);
        }
    }

    /** An offset that has changed also tells that the connection has opened. */
    private boolean hasNewInput() {
        return connection.receivedOffset() != offeredOffset;
    }

    private void queueIfReady() {
        if (wantsRoom || connection.end() != null || (!polling && hasNewInput())) {
            queue();
        }
    }

    private void queue() {
        if (!queued) {
            queued = true;
            port.ready(this);
        }
    }

    void announce() {
        queued = false;
        wantsRoom = false;
        onReady.run();
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
    }

    @Override
    public boolean finishConnect() throws IOException {
        IOException end = connection.end();
        if (end != null && !connection.isOpen()) {
            throw end;
        }
        return connection.isOpen();
    }

    @Override
    public void admit() {
        connection.setStranger(false);
    }

    @Override
    public int maxFrameBytes() {
        return Connection.MAX_CLAIM_BYTES;
    }

    @Override
    public int claim(int bytes) {
        int offset = connection.claim(bytes);
        wantsRoom |= offset == FULL;
        return offset;
    }

    @Override
    public ByteBuffer sendBuffer() {
        return connection.sendBuffer();
    }

    @Override
    public void commit(int bytes) {
        if (connection.commit(bytes)) {
            long nowNs = port.nowNs();
            connection.transmitFullBursts(nowNs);
            schedule(nowNs);
        }
    }

    @Override
    public boolean flush() {
        if (connection.hasUnsent()) {
            transmit(port.nowNs());
        }
        wantsRoom |= connection.hasUnsent();
        return !connection.hasUnsent();
    }

    @Override
    public int poll(Reader reader) throws IOException {
        if (!hasNewInput()) {
            polling = true;
            port.read();
            polling = false;
        }
        offeredOffset = connection.receivedOffset();
        int taken = connection.read(reader);
        IOException end = connection.end();
        if (taken > 0 && (end != null || connection.readableBytes() > 0)) {
            queue();
        }
        port.announceLater();
        if (taken == 0 && end != null) {
            throw end;
        }
        if (taken > 0 && connection.deadlineNs() < timerNs) {
            transmit(port.nowNs()); // The window has opened.
        }
        return taken;
    }

    /** The socket is read for the other links' sake in any case, and the window holds the peer back. */
    @Override
    public boolean arm(boolean wantInput) {
        port.watchInput(true);
        return true;
    }

    @Override
    public void disarm() {
        port.watchInput(false);
    }

    @Override
    public boolean expiresUnpolled() {
        return true;
    }

    @Override
    public Counts counts() {
        return connection.counts();
    }

    @Override
    public Address peerAddress(Address claimed) {
        return Address.of(claimed.scheme(), connection.peer());
    }

    @Override
    public void close() {
        onReady = () -> {};
        connection.close(port.nowNs());
        timer.cancel();
        port.forget(this);
        port.watchInput(true);
    }
}
