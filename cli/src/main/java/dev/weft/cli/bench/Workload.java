package dev.weft.cli.bench;

import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.cli.Conversation;
import dev.weft.cli.Payloads;
import dev.weft.cli.ToolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Both sides of a job, in rounds: the client leads each round, and the server follows. A process plays one side.
 *
 * <p>Unchecked, every message leaves from the start of one buffer and lands at the start of another. Checked, each
 * differs from the last, and those of one round land in slots of their own.
 */
abstract class Workload {
    static final int WINDOW = 64;
    static final long TAG = 7;
    static final int ACK_BYTES = 8;

    private static final int MAX_SLOTS_BYTES = 16 << 20;

    final Conversation talk;
    final Buffers buffers;
    final int size;
    final boolean checked;
    final Payloads payloads;
    final ByteBuffer ack = Payloads.pageAligned(ACK_BYTES);

    private long sentMessages;
    private long checkedMessages;

    Workload(Job job, Conversation talk, Buffers buffers) {
        this.talk = talk;
        this.buffers = buffers;
        size = job.size();
        checked = job.checked();
        payloads = new Payloads(size, buffers::allocate);
    }

    /** What a round's time is divided by. */
    abstract int operationsPerRound();

    /** Does the client's part of a round. The region is the server's, and means nothing in a test of messages. */
    abstract void lead(RemoteRegion region);

    /** Opens the memory that the server exposes, if the test needs any. */
    @Nullable
    MemoryRegion expose() {
        return null;
    }

    /** Readies the server for the first of a run of rounds. */
    void prepare() {}

    /** Does the server's part of a round. It is not called unless {@link #needsFollower()}. */
    void follow(boolean last) {}

    /** Does the server's part of a run of rounds. */
    final void followRounds(long rounds) {
        for (long left = needsFollower() ? rounds : 0; left > 0; left--) {
            follow(left == 1);
        }
    }

    boolean needsFollower() {
        return true;
    }

    /** How many messages of this size a window holds if each needs a slot: a power of two. */
    static int slotsPerWindow(int size) {
        return Integer.highestOneBit(Math.clamp(MAX_SLOTS_BYTES / Math.max(size, 1), 1, WINDOW));
    }

    /** Where the next message starts among the payloads. */
    final int nextOffset() {
        return checked ? Payloads.offset(sentMessages++) : 0;
    }

    /** Where a round's i-th message lands. */
    final int slot(int i) {
        return checked ? i * size : 0;
    }

    /** Compares the first slots of a view with the messages that are due, if the job is checked. */
    final void check(ByteBuffer view, int slots) {
        for (int i = 0; checked && i < slots; i++) {
            payloads.check(checkedMessages++, view, slot(i), size);
        }
    }

    /** Waits for all that is posted, which must bring this many bytes of messages. */
    final void drain(long dueBytes) {
        long bytes = talk.drain();
        if (bytes != dueBytes) {
            throw new ToolException(ToolException.BAD_DATA, bytes + " bytes arrived where " + dueBytes + " were sent");
        }
    }

    final void sendAck() {
        talk.send(ack, 0, ACK_BYTES, TAG);
    }

    final void awaitAck() {
        talk.expect(ack, 0, ACK_BYTES, TAG);
        drain(ACK_BYTES);
    }
}
