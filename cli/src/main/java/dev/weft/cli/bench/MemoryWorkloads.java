package dev.weft.cli.bench;

import static java.util.Objects.requireNonNull;

import dev.weft.Access;
import dev.weft.Atomics;
import dev.weft.Endpoint;
import dev.weft.MemoryRegion;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import dev.weft.Rma;
import dev.weft.cli.Conversation;
import dev.weft.cli.ToolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The one-sided tests, on a region that the server allocates. The server only polls, except to check writes. */
final class MemoryWorkloads {
    private MemoryWorkloads() {}

    abstract static class OneSided extends Workload {
        final Peer peer = talk.peer();
        final Endpoint endpoint = peer.endpoint();

        OneSided(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        @Override
        int operationsPerRound() {
            return 1;
        }

        @Override
        boolean needsFollower() {
            return false;
        }

        final MemoryRegion allocate(int bytes) {
            return endpoint.domain().allocate(Math.max(bytes, 1), Access.REMOTE_READ, Access.REMOTE_WRITE);
        }
    }

    /** As {@code ucp_put_bw}: a round is a window of writes, and ends when all are in the target's memory. */
    static final class Write extends OneSided {
        private final Rma rma = endpoint.rma();
        // The target sees no sign of life during a round, so a round of large writes is kept short.
        private final int window = checked || size > 1 << 20 ? slotsPerWindow(size) : WINDOW;
        private final Options options = talk.optionsFor(size);
        private final boolean injects = options.has(Options.INJECT);
        private @Nullable ByteBuffer target;

        Write(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        @Override
        int operationsPerRound() {
            return window;
        }

        @Override
        void lead(RemoteRegion region) {
            for (int i = 0; i < window; i++) {
                int offset = nextOffset();
                while (!rma.write(peer, region, slot(i), payloads.source(), offset, size, 0, options, null)) {
                    talk.poll();
                }
                if (!injects) {
                    talk.posted();
                }
            }
            if (injects) {
                while (!endpoint.flush(peer, null)) {
                    talk.poll();
                }
                talk.posted();
            }
            talk.finishOperations();
            if (checked) {
                talk.send(payloads.source(), 0, ACK_BYTES, TAG);
                awaitAck();
            }
        }

        @Override
        MemoryRegion expose() {
            MemoryRegion region = allocate(slot(window - 1) + size);
            target = region.buffer();
            return region;
        }

        @Override
        boolean needsFollower() {
            return checked;
        }

        @Override
        void follow(boolean last) {
            awaitAck();
            check(requireNonNull(target), window);
            sendAck();
        }
    }

    /** As {@code ucp_get}: a round is one read. */
    static final class Read extends OneSided {
        private final Rma rma = endpoint.rma();
        private final Options options = talk.optionsFor(Integer.MAX_VALUE); // A read is never an inject.
        private final ByteBuffer landing = buffers.allocate(size);
        private final ByteBuffer view = landing.duplicate();

        Read(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        @Override
        void lead(RemoteRegion region) {
            int offset = nextOffset();
            while (!rma.read(peer, region, offset, landing, 0, size, options, null)) {
                talk.poll();
            }
            talk.posted();
            talk.finishOperations();
            check(view, 1);
        }

        @Override
        MemoryRegion expose() {
            MemoryRegion region = allocate(payloads.source().capacity());
            region.buffer().put(payloads.source().duplicate());
            return region;
        }
    }

    /** As {@code ucp_fadd}: a round is one 64-bit fetch-add. What it fetches is always checked. */
    static final class FetchAdd extends OneSided {
        private final Atomics atomics = endpoint.atomics();
        private long sum;

        FetchAdd(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        @Override
        void lead(RemoteRegion region) {
            while (!atomics.fetchAdd(peer, region, 0, 1, null)) {
                talk.poll();
            }
            talk.posted();
            talk.finishOperations();
            if (talk.fetchedValue() != sum) {
                throw new ToolException(
                        ToolException.BAD_DATA, "a fetch-add gave " + talk.fetchedValue() + " instead of " + sum);
            }
            sum++;
        }

        @Override
        MemoryRegion expose() {
            return allocate(Long.BYTES);
        }
    }
}
