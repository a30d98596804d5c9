package dev.weft.cli;

import dev.weft.Completion;
import dev.weft.CompletionHandler;
import dev.weft.CompletionQueue;
import dev.weft.Endpoint;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Status;
import dev.weft.Tagged;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Traffic with one peer, driven by busy polling. It allocates nothing, and every wait throws once the peer has failed,
 * gone or fallen silent. For one thread. Subclasses wait in other ways.
 */
public class Conversation implements CompletionHandler {
    // A clock read costs a good part of a message, and a look at the control connection costs several.
    private static final int POLLS_PER_CLOCK_READ = 1024;
    private static final long WATCH_INTERVAL_NS = 20_000_000;

    /** A peer that has finished may close the control connection while its last message is still on its way. */
    private static final long LAST_MESSAGE_GRACE_NS = 500_000_000;

    private static final boolean SHARES_ONE_CPU = Runtime.getRuntime().availableProcessors() == 1;

    private final Endpoint endpoint;
    private final CompletionQueue completions;
    private final @Nullable Tagged tagged;
    private final Peer peer;
    private final Control control;
    private final int maxInjectBytes;

    private int pendingOperations;
    private int pendingReceives;
    private long receivedBytes;
    private long fetchedValue;
    private boolean peerMayClose;

    private int polls;
    private long completed;
    private long completedAtWatch;
    private long watchedNs = System.nanoTime();
    private long quietNs;

    public Conversation(Peer peer, boolean useTags, Control control) {
        this.peer = peer;
        this.control = control;
        endpoint = peer.endpoint();
        completions = endpoint.completions();
        tagged = useTags ? endpoint.tagged() : null;
        maxInjectBytes = endpoint.domain().info().offer().maxInjectBytes();
    }

    public Peer peer() {
        return peer;
    }

    /** How a send or a write of this length is best posted. */
    public Options optionsFor(int length) {
        return length <= maxInjectBytes ? Options.INJECT : Options.NONE;
    }

    /** Sends a message, as an inject if it is small enough. */
    public void send(ByteBuffer buffer, int offset, int length, long tag) {
        send(buffer, offset, length, tag, optionsFor(length));
    }

    public void send(ByteBuffer buffer, int offset, int length, long tag, Options options) {
        while (!(tagged == null
                ? endpoint.send(peer, buffer, offset, length, 0, options, null)
                : tagged.send(peer, buffer, offset, length, tag, 0, options, null))) {
            poll();
        }
        if (!options.has(Options.INJECT)) {
            posted();
        }
    }

    /** Sends the message on which the peer closes, maybe before it has confirmed it. A receive that is left still fails then. */
    public void sendLast(ByteBuffer buffer, long tag, Options options) {
        peerMayClose = true;
        send(buffer, 0, buffer.limit(), tag, options);
    }

    /** Posts a receive. */
    public void expect(ByteBuffer buffer, int offset, int length, long tag) {
        while (!(tagged == null
                ? endpoint.receive(null, buffer, offset, length, null)
                : tagged.receive(null, buffer, offset, length, tag, 0, null))) {
            poll();
        }
        pendingReceives++;
    }

    /** Counts an operation that the caller has posted itself. */
    public void posted() {
        pendingOperations++;
    }

    public boolean isExpecting() {
        return pendingReceives != 0;
    }

    /** Waits for everything but receives. */
    public void finishOperations() {
        while (pendingOperations != 0) {
            poll();
        }
    }

    /** Waits for everything, and returns the total length of the messages received since the last call. */
    public long drain() {
        while ((pendingOperations | pendingReceives) != 0) {
            poll();
        }
        long bytes = receivedBytes;
        receivedBytes = 0;
        return bytes;
    }

    /** What the last atomic fetched. */
    public long fetchedValue() {
        return fetchedValue;
    }

    @SuppressWarnings("ThreadPriorityCheck") // On one CPU the peer can answer only if we give way.
    public void poll() {
        completions.poll(this);
        if ((++polls & (POLLS_PER_CLOCK_READ - 1)) == 0) {
            if (SHARES_ONE_CPU) {
                Thread.yield();
            }
            watchIfDue();
        }
    }

    /** Throws if the peer has failed, gone or fallen silent. */
    protected final void watchIfDue() {
        if (System.nanoTime() - watchedNs > WATCH_INTERVAL_NS) {
            watch();
        }
    }

    /** Notes a sign of the peer's life that did not pass {@link #onCompletion}. */
    protected final void heard() {
        completed++;
    }

    @Override
    public void onCompletion(Completion completion) {
        if (!completion.ok() && !isExcused(completion)) {
            throw failure(completion);
        }
        completed++;
        Operation operation = completion.operation();
        if (operation == Operation.RECEIVE) {
            pendingReceives--;
            receivedBytes += completion.messageLength();
        } else {
            pendingOperations--;
            if (operation == Operation.ATOMIC) {
                fetchedValue = completion.value();
            }
        }
    }

    private boolean isExcused(Completion failed) {
        // The callers compare lengths, and can say more about a long message than its status does.
        return failed.status() == Status.TRUNCATED
                || (peerMayClose && failed.status() == Status.PEER_CLOSED && failed.operation() == Operation.SEND);
    }

    private ToolException failure(Completion completion) {
        control.peek(); // The peer's own account, if it gave one, says more.
        Exception cause = completion.cause();
        return new ToolException("a " + completion.operation() + " with " + peer.address() + " failed: "
                + (cause == null ? completion.status().description() : cause.getMessage()));
    }

    private void watch() {
        long nowNs = System.nanoTime();
        quietNs = completed == completedAtWatch ? quietNs + nowNs - watchedNs : 0;
        completedAtWatch = completed;
        watchedNs = nowNs;
        control.peek();
        if (control.hasEnded() && quietNs > LAST_MESSAGE_GRACE_NS) {
            throw control.gone(null);
        }
        if (quietNs > control.timeout().toNanos()) {
            throw control.silent("traffic from " + peer.address());
        }
    }
}
