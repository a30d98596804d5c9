package dev.weft.verbs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A domain's registered buffers for raw operations on memory that is in no region. With no framing a message cannot be
 * cut up, so they come in all sizes, pooled in powers of two.
 */
final class CopyBuffers implements AutoCloseable {
    private static final int SMALLEST_BITS = 8;
    private static final int SLAB_BYTES = 16 << 10;

    /** Larger buffers have their exact size, and are not kept. */
    private static final int LARGEST_BITS = 23;

    private static final int MAX_SPARE_BYTES = 32 << 20;

    /** A range of registered memory. */
    record Buffer(Registration registration, int offset, int length) {
        ByteBuffer bytes() {
            return registration.bytes();
        }

        long address() {
            return registration.address() + offset;
        }
    }

    private final Context context;
    private final int access;
    private final Set<Registration> registrations = new HashSet<>();
    private final List<ArrayDeque<Buffer>> spareBySize =
            Stream.generate(ArrayDeque<Buffer>::new).limit(LARGEST_BITS + 1).toList();
    private long spareBytes;

    CopyBuffers(Context context, int access) {
        this.context = context;
        this.access = access;
    }

    private static int sizeBits(int bytes) {
        return Math.max(SMALLEST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, 1) - 1));
    }

    /** A buffer of at least this size. */
    Buffer take(int bytes) throws IOException {
        int bits = sizeBits(bytes);
        if (bits > LARGEST_BITS) {
            return new Buffer(register(bytes), 0, bytes);
        }
        ArrayDeque<Buffer> spares = spareBySize.get(bits);
        if (spares.isEmpty()) {
            int slabBytes = Math.max(1 << bits, SLAB_BYTES);
            Registration slab = register(slabBytes);
            for (int offset = 0; offset < slabBytes; offset += 1 << bits) {
                spares.push(new Buffer(slab, offset, 1 << bits));
            }
            spareBytes += slabBytes;
        }
        spareBytes -= 1 << bits;
        return spares.pop();
    }

    private Registration register(int bytes) throws IOException {
        Registration registration;
        try {
            registration = Registration.allocate(context, bytes, access);
        } catch (IOException refused) {
            for (int bits = sizeBits(SLAB_BYTES); bits <= LARGEST_BITS; bits++) {
                spareBytes -= (long) spareBySize.get(bits).size() << bits;
                spareBySize.get(bits).forEach(this::free);
                spareBySize.get(bits).clear();
            }
            registration = Registration.allocate(context, bytes, access);
        }
        registrations.add(registration);
        return registration;
    }

    void giveBack(Buffer buffer) {
        int bits = sizeBits(buffer.length());
        if (bits > LARGEST_BITS || (buffer.length() >= SLAB_BYTES && spareBytes >= MAX_SPARE_BYTES)) {
            free(buffer);
        } else {
            spareBySize.get(bits).push(buffer);
            spareBytes += buffer.length();
        }
    }

    private void free(Buffer whole) {
        registrations.remove(whole.registration());
        whole.registration().close();
    }

    @Override
    public void close() {
        registrations.forEach(Registration::close);
    }
}
