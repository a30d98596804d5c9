package dev.weft.cli.bench;

import dev.weft.RemoteRegion;
import dev.weft.cli.Conversation;
import dev.weft.cli.Payloads;
import java.nio.ByteBuffer;

/** The tests of tagged messages. Their loops are those of {@code benchmarks/c/ofi_peer.c}, call for call. */
final class MessageWorkloads {
    private MessageWorkloads() {}

    /** A round is a message and its answer, of the same size. */
    static final class Latency extends Workload {
        private final ByteBuffer landing = Payloads.pageAligned(size);
        private final ByteBuffer view = landing.duplicate();

        Latency(Job job, Conversation talk) {
            super(job, talk);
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

    /** A round is a window of messages, answered by one short message. */
    static final class Stream extends Workload {
        private final int window = checked ? slotsPerWindow(size) : WINDOW;
        private final ByteBuffer landing = Payloads.pageAligned(slot(window - 1) + size);
        private final ByteBuffer view = landing.duplicate();

        Stream(Job job, Conversation talk) {
            super(job, talk);
        }

        @Override
        int operationsPerRound() {
            return window;
        }

        @Override
        void lead(RemoteRegion region) {
            for (int i = 0; i < window; i++) {
                talk.send(payloads.source(), nextOffset(), size, TAG);
            }
            awaitAck();
        }

        @Override
        void prepare() {
            for (int i = 0; i < window; i++) {
                talk.expect(landing, slot(i), size, TAG);
            }
        }

        @Override
        void follow(boolean last) {
            drain((long) window * size);
            check(view, window);
            if (!last) {
                prepare();
            }
            sendAck();
        }
    }
}
