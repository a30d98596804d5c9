package dev.weft.verbs;

import dev.weft.kit.natives.NativeFunction;
import dev.weft.verbs.Abi.Mr;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/** A direct buffer that the device may use. Peers address it by its virtual address, which every driver supports. */
final class Registration implements AutoCloseable {
    /** Read once: the limit is the process's, and so is the count against it. */
    static final long LOCKABLE_BYTES = Sysfs.SYSTEM.lockableBytes();

    private static final AtomicLong LOCKED_BYTES = new AtomicLong();

    private final ByteBuffer bytes;
    private final int length;
    private final long address;
    private final int lkey;
    private final int rkey;
    private long mr;

    /**
     * Registers the first bytes of a buffer.
     *
     * @param access {@code IBV_ACCESS} flags
     * @throws IOException with the size and the locked-memory limit
     */
    Registration(Context context, ByteBuffer bytes, int length, int access) throws IOException {
        this.bytes = bytes;
        this.length = length;
        address = NativeFunction.addressOf(bytes);
        mr = Ibv.ibv_reg_mr(context.pd, address, length, access);
        if (mr == 0) {
            String error = Libc.strerror(Libc.errno());
            long limit = Libc.memoryLockLimit();
            throw new IOException("cannot register " + length + " bytes with " + context.port.name() + ": " + error
                    + (limit < 0
                            ? " (locked memory is unlimited)"
                            : " (the process may lock " + limit + " bytes in all: raise that with ulimit -l)"));
        }
        LOCKED_BYTES.addAndGet(length);
        lkey = Libc.intAt(mr + Mr.LKEY);
        rkey = Libc.intAt(mr + Mr.RKEY);
    }

    /** Whether a registration that only saves time would leave half of the limit to those that connections need. */
    static boolean canSpare(long bytes) {
        return LOCKED_BYTES.get() + bytes <= LOCKABLE_BYTES / 2;
    }

    /** Registers new zeros, in the machine's byte order. */
    static Registration allocate(Context context, int sizeBytes, int access) throws IOException {
        try {
            return new Registration(context, Block.ofPages(sizeBytes).bytes(), sizeBytes, access);
        } catch (OutOfMemoryError e) {
            throw new IOException("cannot allocate " + sizeBytes + " bytes to register: " + e.getMessage(), e);
        }
    }

    ByteBuffer bytes() {
        return bytes;
    }

    long address() {
        return address;
    }

    int lkey() {
        return lkey;
    }

    int rkey() {
        return rkey;
    }

    /** Once it returns, the device no longer touches the memory. */
    @Override
    public void close() {
        if (mr != 0) {
            Ibv.ibv_dereg_mr(mr);
            mr = 0;
            LOCKED_BYTES.addAndGet(-length);
        }
    }
}
