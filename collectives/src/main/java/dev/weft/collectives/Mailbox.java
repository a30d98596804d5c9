package dev.weft.collectives;

import dev.weft.Options;
import dev.weft.RemoteRegion;
import dev.weft.Rma;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;

/**
 * The short cut between two neighbours that share memory. Each writes into a ring of slots in the other's region, which
 * on that route is a plain store, and reads its own ring directly: nothing is matched and nothing completes.
 *
 * <p>Every transfer stamps a slot with its number and signature. A small payload is in the slot, and a larger one goes
 * as a message. A rank that has waited a few microseconds asks for a notice, and sleeps in the completion queue.
 */
final class Mailbox {
    private static final int SLOTS = 32;
    private static final int SLOT_BYTES = 256;

    /** How many slots the neighbour has read, and how many sleeps it has begun. Each is one byte, so it cannot tear. */
    private static final int TAKEN_AT = SLOTS * SLOT_BYTES;

    private static final int SLEEPS_AT = TAKEN_AT + 128;

    /** In a small group, two pieces of a {@link #swap} follow. A large group would take too much shared memory. */
    private static final int STAGE_AT = SLOTS * SLOT_BYTES + 4096;

    private static final int MAX_RANKS_WITH_STAGES = 4;

    static final int PIECE_BYTES = 256 << 10;
    static final int MAX_PAYLOAD_BYTES = SLOT_BYTES - Long.BYTES;

    private static final int LOOKS_PER_CLOCK = 32;
    private static final long SPIN_NS = 2_000;
    private static final long FIRST_SLEEP_MS = 1;
    private static final long LONGEST_SLEEP_MS = 256;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Member member;
    private final Monitor monitor;
    private final Rma rma;
    private final ByteBuffer inbox;
    private final RemoteRegion remote;
    private final long remoteAt;
    private final ByteBuffer word = ByteBuffer.allocateDirect(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private int sent;
    private int taken;
    private int swaps;
    private byte ownSleeps;
    private byte answeredSleeps;

    Mailbox(Member member, Monitor monitor, ByteBuffer inbox, RemoteRegion remote, long remoteAt) {
        this.member = member;
        this.monitor = monitor;
        this.inbox = inbox;
        this.remote = remote;
        this.remoteAt = remoteAt;
        rma = member.peer.endpoint().rma();
    }

    static int bytes(int ranks) {
        return STAGE_AT + (ranks <= MAX_RANKS_WITH_STAGES ? 2 * PIECE_BYTES : 0);
    }

    boolean canSwap() {
        return inbox.capacity() > STAGE_AT;
    }

    /**
     * Trades a piece each way, which is quicker than two messages. The halves of the stage take turns: a neighbour that
     * has stamped one piece has copied out the one before.
     */
    void swap(int signature, ByteBuffer in, int inAt, int inBytes, ByteBuffer out, int outAt, int outBytes)
            throws InterruptedException {
        int half = STAGE_AT + (swaps++ & 1) * PIECE_BYTES;
        while (!rma.write(member.peer, remote, remoteAt + half, in, inAt, inBytes, 0, Options.NONE, member)) {
            monitor.sleep();
        }
        monitor.expectCompletion();
        monitor.awaitCompletions();
        put(signature, in, 0, 0);
        take(signature, out, 0, 0);
        out.put(outAt, inbox, half, outBytes);
    }

    /** The first access to a region goes by frames while it is being mapped, and the neighbour must be polling. */
    void map() throws InterruptedException {
        for (int access = 0; access < 2; access++) {
            while (!rma.read(member.peer, remote, remoteAt, word, member)) {
                monitor.sleep();
            }
            monitor.expectCompletion();
            monitor.awaitCompletions();
        }
    }

    void put(int signature, ByteBuffer payload, int offset, int length) throws InterruptedException {
        if (!hasRoom()) {
            await(false, 0);
        }
        int slot = slot(sent);
        if (length > 0) {
            write(slot + Long.BYTES, payload, offset, length);
        }
        writeWord(slot, stamp(sent++, signature), Long.BYTES);
    }

    void take(int signature, ByteBuffer payload, int offset, int length) throws InterruptedException {
        long stamp = stamp(taken, signature);
        if (nextStamp() != stamp) {
            await(true, stamp);
        }
        if (length == Long.BYTES) {
            LONGS.set(payload, offset, (long) LONGS.get(inbox, slot(taken) + Long.BYTES));
        } else if (length > 0) {
            payload.put(offset, inbox, slot(taken) + Long.BYTES, length);
        }
        if (++taken % (SLOTS / 2) == 0 && !member.left) {
            VarHandle.releaseFence(); // The slots are read before the neighbour may fill them again.
            writeWord(TAKEN_AT, taken, 1);
        }
    }

    private void await(boolean forStamp, long stamp) throws InterruptedException {
        if (look(forStamp, stamp) || spin(forStamp, stamp, SPIN_NS)) {
            return;
        }
        if (!member.left) {
            write(SLEEPS_AT, word.put(0, ++ownSleeps), 0, 1);
        }
        // A write that crossed the request shows in this time. So neither side needs a fence, and sleeps are bounded.
        boolean ready = spin(forStamp, stamp, SPIN_NS / 2);
        long seen = 0;
        for (long sleepMs = FIRST_SLEEP_MS; !ready; sleepMs = Math.min(2 * sleepMs, LONGEST_SLEEP_MS)) {
            // A write need not be atomic, so a wrong stamp counts only if it stays.
            if (forStamp && seen == nextStamp() && (int) (seen >> 32) == taken + 1 && seen != 0 && seen != stamp) {
                throw member.disagrees();
            }
            seen = nextStamp();
            if (member.left) {
                throw member.leftEarly();
            }
            monitor.sleep(Duration.ofMillis(sleepMs));
            ready = look(forStamp, stamp);
        }
    }

    private boolean spin(boolean forStamp, long stamp, long durationNs) {
        long startNs = System.nanoTime();
        while (System.nanoTime() - startNs < durationNs) {
            if (look(forStamp, stamp)) {
                return true;
            }
        }
        return look(forStamp, stamp);
    }

    private boolean look(boolean forStamp, long stamp) {
        for (int look = 0; look < LOOKS_PER_CLOCK; look++) {
            if (forStamp ? nextStamp() == stamp : hasRoom()) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }

    private boolean hasRoom() {
        return ((sent - (long) LONGS.getAcquire(inbox, TAKEN_AT)) & 0xff) < SLOTS;
    }

    private long nextStamp() {
        return (long) LONGS.getAcquire(inbox, slot(taken));
    }

    /** Writes what the neighbour may be waiting for. */
    private void writeWord(int at, long value, int length) throws InterruptedException {
        write(at, word.putLong(0, value), 0, length);
        byte sleeps = (byte) (long) LONGS.getAcquire(inbox, SLEEPS_AT);
        if (sleeps != answeredSleeps) {
            answeredSleeps = sleeps;
            monitor.wake(member);
        }
    }

    private void write(int at, ByteBuffer from, int offset, int length) throws InterruptedException {
        while (!rma.write(member.peer, remote, remoteAt + at, from, offset, length, 0, Options.INJECT, null)) {
            monitor.sleep();
        }
    }

    private static int slot(int number) {
        return (number & (SLOTS - 1)) * SLOT_BYTES;
    }

    private static long stamp(int number, int signature) {
        return (long) (number + 1) << 32 | Integer.toUnsignedLong(signature);
    }
}
