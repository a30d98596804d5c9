package dev.weft.cli.bench;

import static java.util.Objects.requireNonNull;

import dev.weft.Completion;
import dev.weft.Counter;
import dev.weft.Envelope;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Tagged;
import dev.weft.cli.Control;
import dev.weft.cli.Conversation;
import dev.weft.cli.ToolException;
import dev.weft.futures.BlockingEndpoint;
import dev.weft.futures.FutureEndpoint;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The ways to wait other than one thread's polling. A plain run never loads these classes, so its calls of {@link
 * Conversation} have one target and the JIT compiler binds them with no check.
 */
final class Conversations {
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(20);

    private Conversations() {}

    static Conversation blocking(Peer peer, boolean tagged, Control control) {
        return new Conversation(peer, tagged, control) {
            @Override
            public void poll() {
                try {
                    if (peer.endpoint().completions().await(this, WATCH_INTERVAL) == 0) {
                        watchIfDue();
                    }
                } catch (InterruptedException e) {
                    throw new ToolException("interrupted", e);
                }
            }
        };
    }

    static Conversation counting(Peer peer, boolean tagged, Control control, Counter counter) {
        return new Counting(peer, tagged, control, counter);
    }

    static Conversation withFutures(Peer peer, boolean tagged, Control control) {
        return new Futures(peer, tagged, control);
    }

    static Conversation withCalls(Peer peer, boolean tagged, Control control) {
        return new Calls(peer, tagged, control);
    }

    static Conversation shared(Peer peer, Control control, int lane) {
        return new Lane(peer, control, lane);
    }

    /** Sends, writes and reads make no completion, and a counter tells when they have ended. */
    private static final class Counting extends Conversation {
        private final Counter counter;
        private long posted;

        Counting(Peer peer, boolean tagged, Control control, Counter counter) {
            super(peer, tagged, control);
            this.counter = counter;
        }

        @Override
        public Options optionsFor(int length) {
            return Options.QUIET;
        }

        @Override
        public void posted() {
            posted++;
        }

        @Override
        public void finishOperations() {
            while (counter.value() < posted) {
                poll();
            }
        }

        @Override
        public long drain() {
            finishOperations();
            return super.drain();
        }
    }

    private static final class Futures extends Conversation {
        private final FutureEndpoint endpoint;
        private final boolean tagged;
        private final Queue<CompletableFuture<?>> pending = new ArrayDeque<>();

        Futures(Peer peer, boolean tagged, Control control) {
            super(peer, tagged, control);
            this.tagged = tagged;
            endpoint = FutureEndpoint.of(peer.endpoint(), FutureEndpoint.DEFAULT_BACKLOG);
        }

        @Override
        public void send(ByteBuffer buffer, int offset, int length, long tag, Options options) {
            ByteBuffer bytes = buffer.slice(offset, length);
            pending.add(tagged ? endpoint.send(peer(), bytes, tag) : endpoint.send(peer(), bytes));
        }

        @Override
        public void expect(ByteBuffer buffer, int offset, int length, long tag) {
            ByteBuffer bytes = buffer.slice(offset, length);
            pending.add(tagged ? endpoint.receive(bytes, tag) : endpoint.receive(bytes));
        }

        @Override
        public long drain() {
            long bytes = 0;
            while (!pending.isEmpty()) {
                try {
                    if (pending.element().get(WATCH_INTERVAL.toNanos(), TimeUnit.NANOSECONDS)
                            instanceof Envelope message) {
                        bytes += message.length();
                    }
                    pending.remove();
                    heard();
                } catch (TimeoutException e) {
                    watchIfDue();
                } catch (ExecutionException | InterruptedException e) {
                    throw new ToolException("a message failed", e);
                }
            }
            return bytes;
        }
    }

    /** A blocking receive cannot be posted ahead, so each is put off until its message is due. */
    private static final class Calls extends Conversation {
        private record Receive(ByteBuffer buffer, long tag) {}

        private final BlockingEndpoint endpoint;
        private final boolean tagged;
        private final Queue<Receive> due = new ArrayDeque<>();

        Calls(Peer peer, boolean tagged, Control control) {
            super(peer, tagged, control);
            this.tagged = tagged;
            endpoint = FutureEndpoint.of(peer.endpoint(), FutureEndpoint.DEFAULT_BACKLOG)
                    .withTimeout(control.timeout())
                    .blocking();
        }

        @Override
        public void send(ByteBuffer buffer, int offset, int length, long tag, Options options) {
            try {
                if (tagged) {
                    endpoint.send(peer(), buffer.slice(offset, length), tag);
                } else {
                    endpoint.send(peer(), buffer.slice(offset, length));
                }
            } catch (InterruptedException e) {
                throw new ToolException("interrupted", e);
            }
        }

        @Override
        public void expect(ByteBuffer buffer, int offset, int length, long tag) {
            due.add(new Receive(buffer.slice(offset, length), tag));
        }

        @Override
        public long drain() {
            long bytes = 0;
            try {
                for (Receive next; (next = due.poll()) != null; ) {
                    bytes += (tagged ? endpoint.receive(next.buffer(), next.tag()) : endpoint.receive(next.buffer()))
                            .length();
                }
            } catch (InterruptedException e) {
                throw new ToolException("interrupted", e);
            }
            return bytes;
        }
    }

    /** One of several threads on an endpoint, with tags of its own. Any thread may read another's completion. */
    private static final class Lane extends Conversation {
        private final Tagged tagged;
        private final long firstTag;
        private final AtomicInteger pending = new AtomicInteger();
        private final AtomicLong receivedBytes = new AtomicLong();

        Lane(Peer peer, Control control, int lane) {
            super(peer, true, control);
            tagged = peer.endpoint().tagged();
            firstTag = (long) lane << Integer.SIZE;
        }

        @Override
        public void send(ByteBuffer buffer, int offset, int length, long tag, Options options) {
            if (!options.has(Options.INJECT)) {
                pending.incrementAndGet();
            }
            while (!tagged.send(peer(), buffer, offset, length, firstTag + tag, 0, options, this)) {
                poll();
            }
        }

        @Override
        public void expect(ByteBuffer buffer, int offset, int length, long tag) {
            pending.incrementAndGet();
            while (!tagged.receive(null, buffer, offset, length, firstTag + tag, 0, this)) {
                poll();
            }
        }

        @Override
        public long drain() {
            while (pending.get() != 0) {
                poll();
            }
            heard();
            return receivedBytes.getAndSet(0);
        }

        @Override
        @SuppressWarnings("ThreadPriorityCheck") // The threads may outnumber the CPUs.
        public void poll() {
            if (peer().endpoint().completions().poll(this) == 0) {
                Thread.yield();
                if (firstTag == 0) { // The control connection is for one thread.
                    watchIfDue();
                }
            }
        }

        @Override
        public void onCompletion(Completion completion) {
            if (!completion.ok()) {
                throw requireNonNull(completion.cause());
            }
            Lane owner = (Lane) requireNonNull(completion.context());
            if (completion.operation() == Operation.RECEIVE) {
                owner.receivedBytes.addAndGet(completion.length());
            }
            owner.pending.decrementAndGet();
        }
    }
}
