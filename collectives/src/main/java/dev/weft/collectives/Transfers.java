package dev.weft.collectives;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.Options;
import dev.weft.Tagged;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the algorithms are made of: steps of sends, then receives, then an {@link #await}. A step has at most one send to
 * a rank and one receive from it. Transfers between two ranks keep their order, so they need no tags, and each carries a
 * signature that shows when ranks disagree about the collective. One thread at a time uses it.
 */
final class Transfers {
    private static final long TAG = 0;
    private static final int MIN_SWAP_BYTES = 64 << 10;

    final int rank;
    final int size;
    final Endpoint endpoint;
    final Monitor monitor;

    private final Tagged tagged;
    private final List<Address> addresses;
    private final @Nullable Member[] members;
    private final int maxMailboxBytes;
    private int callSignature;
    private boolean closed;

    Transfers(Endpoint endpoint, List<Address> addresses, int rank) {
        this.endpoint = endpoint;
        this.addresses = addresses;
        this.rank = rank;
        size = addresses.size();
        tagged = endpoint.tagged();
        monitor = new Monitor(endpoint);
        members = new Member[size];
        maxMailboxBytes = Math.min(
                Mailbox.MAX_PAYLOAD_BYTES, endpoint.domain().info().offer().maxInjectBytes());
    }

    Member member(int other) {
        Member member = members[other];
        if (member == null) {
            member = new Member(other, endpoint.peers().insert(addresses.get(other)));
            members[other] = member;
        }
        return member;
    }

    /** Any thread may ask. */
    Optional<String> route(int other) {
        return Optional.ofNullable(members[other]).flatMap(member -> member.peer.route());
    }

    /** The rank that lies this far on, going round; the distance is within the size, either way. */
    int after(int distance) {
        int other = rank + distance;
        return other < 0 ? other + size : other >= size ? other - size : other;
    }

    /** Starts a collective. */
    void begin(int signature) {
        callSignature = signature + (int) monitor.begin() * 0x7FEB352D;
    }

    void send(int to, ByteBuffer buffer, int offset, int length) throws InterruptedException {
        Member member = member(to);
        Mailbox mailbox = member.mailbox;
        if (member.left) {
            throw member.leftEarly();
        }
        boolean fits = mailbox != null && length <= maxMailboxBytes;
        if (mailbox != null) {
            mailbox.put(signature(length), buffer, offset, fits ? length : 0);
        }
        if (!fits) {
            while (!tagged.send(member.peer, buffer, offset, length, TAG, signature(length), Options.DATA, member)) {
                monitor.sleep();
            }
            monitor.expectCompletion();
        }
    }

    /** It may wait for the sender, so a step's sends come first. */
    void receive(int from, ByteBuffer buffer, int offset, int length) throws InterruptedException {
        Member member = member(from);
        Mailbox mailbox = member.mailbox;
        boolean fits = mailbox != null && length <= maxMailboxBytes;
        if (!fits) {
            if (member.left && tagged.peek(member.peer, TAG, 0) == null) {
                throw member.leftEarly();
            }
            member.expected = signature(length);
            while (!tagged.receive(member.peer, buffer, offset, length, TAG, 0, member)) {
                monitor.sleep();
            }
            monitor.expectCompletion();
        }
        if (mailbox != null) {
            mailbox.take(signature(length), buffer, offset, fits ? length : 0);
        }
    }

    /** Whether {@link #swap} suits a trade of these lengths. The other rank comes to the same answer. */
    boolean swaps(int other, int inBytes, int outBytes) {
        if (Math.min(inBytes, outBytes) < MIN_SWAP_BYTES || other == rank) {
            return false;
        }
        Mailbox mailbox = member(other).mailbox;
        return mailbox != null && mailbox.canSwap();
    }

    /** A whole step, in which two ranks send to each other. The two ranges may be the very same. */
    void swap(int other, ByteBuffer in, int inAt, int inBytes, ByteBuffer out, int outAt, int outBytes)
            throws InterruptedException {
        Member member = member(other);
        if (member.left) {
            throw member.leftEarly();
        }
        Mailbox mailbox = requireNonNull(member.mailbox);
        int signature = rank < other ? signature(31 * inBytes + outBytes) : signature(31 * outBytes + inBytes);
        for (int sent = 0, received = 0; sent < inBytes || received < outBytes; ) {
            int going = Math.min(Mailbox.PIECE_BYTES, inBytes - sent);
            int coming = Math.min(Mailbox.PIECE_BYTES, outBytes - received);
            mailbox.swap(signature, in, inAt + sent, going, out, outAt + received, coming);
            sent += going;
            received += coming;
        }
    }

    /** Ends a step. */
    void await() throws InterruptedException {
        monitor.awaitCompletions();
    }

    private int signature(int length) {
        return callSignature + length * 0x846CA68B;
    }

    /** Closes the endpoint, which gives all buffers back. A rank that leaves work undone first says why. */
    void close(boolean failed) {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (failed) {
                monitor.spreadFailure();
            }
            monitor.poll();
            // Closing would otherwise wait for ranks that have gone.
            for (Member member : members) {
                if (member != null && member.peer.route().isEmpty()) {
                    endpoint.peers().remove(member.peer);
                }
            }
        } finally {
            Site.closeQuietly(endpoint::close);
        }
    }
}
