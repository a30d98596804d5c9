package dev.weft.cli.bench;

import dev.weft.Options;
import dev.weft.RemoteRegion;
import dev.weft.cli.Conversation;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The tests of messages. The loops of latency and stream are those of {@code benchmarks/c/ofi_peer.c}. */
final class MessageWorkloads {
    private MessageWorkloads() {}

    /** A round is a message and its answer, of the same size. */
    static final class Latency extends Workload {
        private final ByteBuffer landing = buffers.allocate(size);
        private final ByteBuffer view = landing.duplicate();

        Latency(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        @Override
        int operationsPerRound() {
            return 2;
        }

        @Override
        void lead(RemoteRegion region) {
            talk.send(payloads.source(), nextOffset(), size, TAG);
            prepare();
            drain(size);
            check(view, 1);
        }

        @Override
        void prepare() {
            talk.expect(landing, 0, size, TAG);
        }

        @Override
        void follow(boolean last) {
            drain(size);
            check(view, 1);
            talk.send(payloads.source(), nextOffset(), size, TAG);
            if (!last) {
                prepare();
            }
        }
    }

    abstract static class Windowed extends Workload {
        private static final int MAX_FULL_WINDOW_SIZE = 4 << 20;

        final int window = checked || size > MAX_FULL_WINDOW_SIZE ? slotsPerWindow(size) : WINDOW;
        private final boolean gathers = !talk.peer().route().equals(Optional.of("shm"));
        private final ByteBuffer landing = buffers.allocate(slot(window - 1) + size);
        private final ByteBuffer view = landing.duplicate();

        Windowed(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        final void sendWindow() {
            if (gathers) {
                talk.send(
                        payloads.source(),
                        nextOffset(),
                        size,
                        TAG,
                        talk.optionsFor(size).and(Options.MORE));
            }
            for (int i = gathers ? 1 : 0; i < window; i++) {
                talk.send(payloads.source(), nextOffset(), size, TAG);
            }
        }

        final void expectWindow() {
            for (int i = 0; i < window; i++) {
                talk.expect(landing, slot(i), size, TAG);
            }
        }

        final void awaitWindow() {
            drain((long) window * size);
            check(view, window);
        }
    }

    /** A round is a window of messages, answered by one short message. */
    static final class Stream extends Windowed {
        Stream(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        @Override
        int operationsPerRound() {
            return window;
        }

        @Override
        void lead(RemoteRegion region) {
            sendWindow();
            awaitAck();
        }

        @Override
        void prepare() {
            expectWindow();
        }

        @Override
        void follow(boolean last) {
            awaitWindow();
            if (!last) {
                expectWindow();
            }
            sendAck();
        }
    }

    /** A round is a window of messages each way at once. */
    static final class Duplex extends Windowed {
        Duplex(Job job, Conversation talk, Buffers buffers) {
            super(job, talk, buffers);
        }

        @Override
        int operationsPerRound() {
            return 2 * window;
        }

        @Override
        void lead(RemoteRegion region) {
            follow(false);
        }

        @Override
        void follow(boolean last) {
            expectWindow();
            sendWindow();
            awaitWindow();
        }
    }
}
