package dev.weft.cli.bench;

import dev.weft.RemoteRegion;
import dev.weft.cli.Conversation;
import dev.weft.cli.Payloads;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The messages between runs of rounds: the client orders a run, and the server answers once it is ready. They go over
 * the fabric, so that neither side ever stops polling it.
 */
@SuppressWarnings("EnumOrdinal") // Both ends are the same release.
final class Orders {
    private static final long TAG = Workload.TAG + 1;
    private static final int BYTES = 32;

    private final Conversation talk;
    private final ByteBuffer out = Payloads.pageAligned(BYTES);
    private final ByteBuffer in = Payloads.pageAligned(BYTES);

    /** Some rounds of a job. A job is set up afresh when its number changes. */
    record Order(int number, Job job, long rounds) {}

    /**
     * The server's answer.
     *
     * @param compileMs the time that both JVMs have spent compiling so far
     */
    record Ready(RemoteRegion region, long compileMs) {}

    Orders(Conversation talk) {
        this.talk = talk;
    }

    Ready place(Order order) {
        Job job = order.job();
        out.putLong(0, order.rounds())
                .putInt(8, order.number())
                .putInt(12, job.test().ordinal())
                .putInt(16, job.size())
                .putInt(20, job.checked() ? 1 : 0);
        talk.send(out, 0, BYTES, TAG);
        receive();
        return new Ready(
                new RemoteRegion(in.getLong(0), in.getLong(8), in.getLong(24)), in.getLong(16) + Timing.compileMs());
    }

    /** Tells the server that no order follows. */
    void end() {
        talk.send(out.putLong(0, 0), 0, BYTES, TAG);
        talk.drain();
    }

    /** The next order, or null at the end. */
    @Nullable
    Order take() {
        receive();
        long rounds = in.getLong(0);
        return rounds == 0
                ? null
                : new Order(
                        in.getInt(8), new Job(Test.values()[in.getInt(12)], in.getInt(16), in.getInt(20) != 0), rounds);
    }

    void answer(RemoteRegion region) {
        talk.send(
                out.putLong(0, region.key())
                        .putLong(8, region.sizeBytes())
                        .putLong(16, Timing.compileMs())
                        .putLong(24, region.base()),
                0,
                BYTES,
                TAG);
    }

    private void receive() {
        talk.expect(in, 0, BYTES, TAG);
        talk.drain();
    }
}
