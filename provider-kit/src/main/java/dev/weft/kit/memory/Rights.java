package dev.weft.kit.memory;

import dev.weft.Access;
import dev.weft.AtomicOp;
import dev.weft.Status;
import java.util.Set;

/** Access to a region, as bits. */
public final class Rights {
    /** May read. */
    public static final int READ = 1;

    /** May write. */
    public static final int WRITE = 2;

    private Rights() {}

    /** The bits of this access. */
    public static int of(Set<Access> access) {
        return (access.contains(Access.REMOTE_READ) ? READ : 0) | (access.contains(Access.REMOTE_WRITE) ? WRITE : 0);
    }

    /** What an atomic needs. */
    public static int neededBy(AtomicOp op, boolean fetches) {
        return op == AtomicOp.READ ? READ : fetches ? READ | WRITE : WRITE;
    }

    /** Whether a range of the memory may be used so, and if not, why. */
    public static Status check(Windows memory, int granted, int needed, long offset, int length) {
        if ((needed & ~granted) != 0) {
            return Status.ACCESS_DENIED;
        }
        return memory.contains(offset, length) ? Status.OK : Status.OUT_OF_RANGE;
    }
}
