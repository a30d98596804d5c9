package dev.weft.udp.protocol;

import dev.weft.kit.link.Link;
import dev.weft.udp.socket.PacketSocket;
import java.nio.ByteBuffer;

/** The sending half of a connection. It cuts the stream into packets as they leave, so a resent part fits a new MTU. */
final class Outgoing {
    /** Nothing repeats a CLOSE once the socket has gone, so it is sent often enough to survive a bad network. */
    private static final int CLOSE_COPIES = 5;

    private static final int PERSISTENT_CONGESTION_TIMEOUTS = 3;

    private final Wire wire;
    private final long peerId;
    private final Incoming incoming;
    private final int windowBytes;
    private final StreamBuffer stream;
    private final PathMtu mtu;
    private final Congestion congestion;
    private final Flight flight;
    private final RoundTrip roundTrip = new RoundTrip();
    private final Backoff backoff;
    private final Acknowledgement ack = new Acknowledgement();

    private long sentOffset;
    private long retransmits;
    private long limit;
    private long nextNumber;
    private long largestAcked;
    private long latestSentNs;
    private boolean paced;

    /** The latest packet that asked to be acknowledged at once, and the bytes sent after it. */
    private long askNumber;

    private long bytesSinceAsk;
    private long pingNumber;
    private long pingNs;

    Outgoing(Wire wire, long peerId, long first, Incoming incoming, Limits limits, int maxDatagramBytes) {
        this.wire = wire;
        this.peerId = peerId;
        this.incoming = incoming;
        windowBytes = limits.windowBytes();
        stream = new StreamBuffer(first);
        mtu = new PathMtu(maxDatagramBytes);
        congestion = new Congestion(mtu, windowBytes);
        flight = new Flight(congestion, mtu);
        backoff = new Backoff(limits);
        sentOffset = first;
        limit = first + Limits.MIN_WINDOW_BYTES;
        nextNumber = first;
        largestAcked = first - 1;
        askNumber = largestAcked;
        pingNumber = largestAcked;
    }

    /** A slow path queues little beyond what is in flight, so that the engine can still put urgent frames first. */
    int claim(int bytes) {
        long end = stream.end() + bytes;
        if (end - stream.start() > windowBytes || end - sentOffset > Limits.MIN_WINDOW_BYTES) {
            return Link.FULL;
        }
        stream.reserve(end);
        return stream.indexOf(stream.end());
    }

    ByteBuffer buffer() {
        return stream.bytes();
    }

    void commit(int bytes) {
        stream.extendTo(stream.end() + bytes);
    }

    long sentOffset() {
        return sentOffset;
    }

    long retransmits() {
        return retransmits;
    }

    long unsentBytes() {
        return stream.end() - sentOffset;
    }

    /** Whether enough is waiting to fill one send. */
    boolean hasFullBurst() {
        return unsentBytes() >= PacketSocket.MAX_SEND_BYTES;
    }

    /** Sends as many packets as one system call takes and the windows allow. Returns whether it sent any. */
    boolean sendBurst(long nowNs) {
        paced = false;
        if (unsentBytes() > mtu.payloadBytes()) {
            probePath(nowNs);
        }
        int segmentBytes = mtu.datagramBytes();
        int room = Math.min(PacketSocket.MAX_SEND_BYTES, PacketSocket.MAX_SEGMENTS * segmentBytes);
        int at = 0;
        int written;
        do {
            written = writeData(at, nowNs);
            at += written;
        } while (written == segmentBytes && at + segmentBytes <= room);
        if (at > 0) {
            wire.send(at, segmentBytes);
        }
        return at > 0;
    }

    private int writeData(int at, long nowNs) {
        boolean again = !flight.lost.isEmpty();
        long offset = again ? flight.lost.start(0) : sentOffset;
        long end = again ? flight.lost.end(0) : Math.min(stream.end(), limit);
        int bytes = (int) Math.min(end - offset, mtu.payloadBytes());
        long window = congestion.windowBytes();
        if (bytes == 0 || flight.bytes() + bytes > window || flight.isFull()) {
            return 0;
        }
        paced = congestion.releaseNs() > nowNs;
        if (paced) {
            return 0;
        }
        if (again) {
            flight.lost.removeBelow(offset + bytes);
            retransmits++;
        } else {
            sentOffset += bytes;
        }
        flight.add(nextNumber, offset, bytes, nowNs);
        congestion.onSent(bytes, roundTrip.pacingNs(), nowNs);
        bytesSinceAsk += bytes;
        // The sender knows when a late answer would stall it. Until then, answers can travel with the peer's data.
        boolean ask = again || sentOffset == limit || (2 * flight.bytes() >= window && 4 * bytesSinceAsk >= window);
        writeNumbered(at, Packet.DATA, ask, offset, nowNs);
        wire.out.put(at + Packet.HEADER_BYTES, stream.bytes(), stream.indexOf(offset), bytes);
        return Packet.HEADER_BYTES + bytes;
    }

    private void writeNumbered(int at, byte type, boolean ask, long offset, long nowNs) {
        if (ask) {
            askNumber = nextNumber;
            bytesSinceAsk = 0;
        }
        writeHeader(at, type, ask ? Packet.ACK_NOW : 0, offset, nowNs);
        nextNumber++;
        latestSentNs = nowNs;
    }

    private void writeHeader(int at, byte type, int flags, long offset, long nowNs) {
        int unlisted = incoming.describe(wire.out, at, nowNs);
        Packet.begin(wire.out, at, type, type == Packet.ACK ? flags : flags | unlisted, nextNumber, peerId);
        wire.out.putInt(at + Packet.OFFSET, (int) offset);
    }

    private void probePath(long nowNs) {
        int bytes = mtu.dueProbeBytes(nowNs);
        if (bytes > 0) {
            mtu.onProbeSent(nextNumber);
            // The buffer still holds what was sent to other peers.
            wire.out.put(0, new byte[bytes]);
            sendPing(bytes, nowNs);
        }
    }

    void sendPing(int bytes, long nowNs) {
        pingNumber = nextNumber;
        pingNs = nowNs;
        writeNumbered(0, Packet.PING, true, sentOffset, nowNs);
        wire.send(bytes);
    }

    void sendAck(long nowNs) {
        writeHeader(0, Packet.ACK, 0, sentOffset, nowNs);
        wire.send(incoming.listRanges(wire.out));
    }

    /** The last words of a connection, such as a goodbye or a refusal, travel in the CLOSE itself if they fit. */
    void sendClose(long nowNs) {
        long unacked = stream.end() - stream.start();
        int bytes = unacked <= mtu.payloadBytes() && stream.end() <= limit ? (int) unacked : 0;
        writeHeader(0, Packet.CLOSE, 0, stream.start(), nowNs);
        wire.out.put(Packet.HEADER_BYTES, stream.bytes(), stream.indexOf(stream.start()), bytes);
        for (int i = 0; i < CLOSE_COPIES; i++) {
            wire.send(Packet.HEADER_BYTES + bytes);
        }
    }

    /** Takes what a packet acknowledges. Returns false, with nothing changed, if that is stale or impossible. */
    boolean acknowledge(Packet packet, long nowNs) {
        if (!ack.read(packet, sentOffset, nextNumber, largestAcked)) {
            return false;
        }
        // An answer that is read long after its timeout has waited for this side, and says nothing about the path.
        boolean timely = nowNs - Incoming.ACK_DELAY_NS <= timeoutNs() && ack.delayUs < Packet.MAX_ACK_DELAY_US;
        boolean news = ack.largest > largestAcked;
        long bytesBefore = flight.bytes();
        long largestSentNs = flight.acknowledge(ack);
        largestSentNs = ack.largest == pingNumber ? pingNs : largestSentNs;
        if (news && timely && largestSentNs != Limits.NEVER) {
            roundTrip.sample(nowNs - largestSentNs, ack.delayUs * 1000L);
        }
        boolean nothingArrived = flight.bytes() == bytesBefore;
        largestAcked = Math.max(largestAcked, ack.largest);
        limit = Math.max(limit, ack.limit);
        stream.releaseBelow(ack.received);
        mtu.onAcknowledgement(ack.largest, ack.probeEcho, nowNs);
        if (detectLoss(nowNs) && nothingArrived && backoff.timeouts() >= PERSISTENT_CONGESTION_TIMEOUTS) {
            congestion.onPersistentCongestion();
        }
        if (news && !(isHeldByPeer() && bytesBefore == 0)) {
            backoff.reset();
        }
        return true;
    }

    private boolean detectLoss(long nowNs) {
        boolean any = flight.detectLoss(largestAcked, nextNumber, roundTrip.lossDelayNs(), nowNs);
        flight.lost.removeBelow(stream.start());
        return any;
    }

    private boolean isHeldByPeer() {
        return sentOffset == limit && unsentBytes() > 0;
    }

    /** The probe timeout of RFC 9002, section 6.2. It also runs at a shut window, whose opening may have been lost. */
    private long timeoutNs() {
        boolean asked = askNumber > largestAcked;
        if (!asked && flight.bytes() == 0 && !isHeldByPeer()) {
            return Limits.NEVER;
        }
        return latestSentNs + backoff.delayNs(roundTrip.timeoutNs() + (asked ? 0 : 2 * Incoming.ACK_DELAY_NS));
    }

    long deadlineNs() {
        return Math.min(Math.min(flight.lossNs(), timeoutNs()), paced ? congestion.releaseNs() : Limits.NEVER);
    }

    /** A timeout resends nothing: the answer to its pings tells what is lost, and a peer that only paused lost nothing. */
    void runTimers(long nowNs) {
        if (nowNs >= flight.lossNs()) {
            detectLoss(nowNs);
        } else if (nowNs >= timeoutNs()) {
            backoff.onTimeout();
            sendPing(Packet.HEADER_BYTES, nowNs);
            sendPing(Packet.HEADER_BYTES, nowNs);
        }
    }

    void free() {
        stream.free();
    }

    void trim() {
        stream.trim();
    }
}
