package dev.weft.verbs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Registered buffers of one size, made a few at a time. */
final class Slots implements AutoCloseable {
    static final int MIN_BYTES = 2048;
    private static final int MAX_BYTES = 16 * 1024;

    /** The share of the locked-memory limit that one buffer may take: some hundreds of peers then fit. */
    private static final int LIMIT_PER_SLOT = 2048;

    /** One buffer, little-endian. */
    static final class Slot {
        final int number;
        final ByteBuffer bytes;
        final long address;
        final int lkey;

        /** The part that is still to be read or sent. */
        int start;

        int end;

        private Slot(int number, Registration slab, int offset, int sizeBytes) {
            this.number = number;
            bytes = slab.bytes().slice(offset, sizeBytes).order(ByteOrder.LITTLE_ENDIAN);
            address = slab.address() + offset;
            lkey = slab.lkey();
        }
    }

    final int slotBytes;
    private final Context context;
    private final int access;
    private final List<Registration> slabs = new ArrayList<>();
    private final List<Slot> all = new ArrayList<>();

    Slots(Context context, int slotBytes, int access) {
        this.access = access;
        this.context = context;
        this.slotBytes = slotBytes;
    }

    /** The size for a process that may lock this much. */
    static int sizeFor(long lockableBytes) {
        return Math.clamp(Long.highestOneBit(lockableBytes / LIMIT_PER_SLOT), MIN_BYTES, MAX_BYTES);
    }

    int count() {
        return all.size();
    }

    Slot get(int number) {
        return all.get(number);
    }

    void add(int count, Consumer<Slot> taker) throws IOException {
        Registration slab = Registration.allocate(context, count * slotBytes, access);
        slabs.add(slab);
        for (int i = 0; i < count; i++) {
            Slot slot = new Slot(all.size(), slab, i * slotBytes, slotBytes);
            all.add(slot);
            taker.accept(slot);
        }
    }

    /** Adds buffers that only make things quicker, and returns whether there was locked memory to spare. */
    boolean addIfSpare(int count, Consumer<Slot> taker) {
        try {
            if (Registration.canSpare((long) count * slotBytes)) {
                add(count, taker);
                return true;
            }
        } catch (IOException refused) {
            // Those that there are will do.
        }
        return false;
    }

    /** Lets go of the memory too, since a closed link may stay reachable for a while. */
    @Override
    public void close() {
        slabs.forEach(Registration::close);
        slabs.clear();
        all.clear();
    }
}
