package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Status;
import dev.weft.kit.link.SharedFiles;
import dev.weft.kit.memory.AtomicMemory;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Reads, writes and atomics on a local peer's regions, by mapping them. */
final class DirectAccess extends Bypass {
    private final SharedFiles files;
    private final Requests requests;
    private final Cursor remote = new Cursor();
    private final Long2ObjectHashMap<SharedBlock> mapped = new Long2ObjectHashMap<>();
    private long latestKey;
    private @Nullable SharedBlock latest;

    DirectAccess(SharedFiles files, Operations operations, Requests requests) {
        super(operations);
        this.files = files;
        this.requests = requests;
    }

    /** The region with this key, if it is mapped. It may have been closed since. */
    @Nullable
    SharedBlock find(long key) {
        if (latest == null || latestKey != key) {
            latestKey = key;
            latest = mapped.get(key);
        }
        return latest;
    }

    @Override
    long partOf(Ranges range) {
        return range.key(0);
    }

    @Override
    boolean knows(Ranges range) {
        SharedBlock known = mapped.get(range.key(0));
        return known != null && known.isOpen();
    }

    @Override
    boolean learn(Ranges range, ByteBuffer description, int length) {
        if (mapped.size() >= MAX_REMEMBERED_KEYS) {
            mapped.clear();
        }
        latest = null;
        try {
            mapped.put(range.key(0), SharedBlock.open(files, description, length));
            return true;
        } catch (IOException | FabricException e) {
            return false; // The region has just been closed, or this process is out of mappings. Frames serve either
            // way.
        }
    }

    /** Lets go of closed regions, whose memory a mapping would keep. */
    void forgetClosed() {
        if (!mapped.isEmpty()) {
            mapped.values().removeIf(block -> !block.isOpen());
            latest = null;
        }
    }

    void close() {
        latest = null;
        mapped.clear();
    }

    @Override
    boolean allows(Op op, Ranges ranges) {
        Op.Detail detail = op.detail();
        SharedBlock block = mapped.get(ranges.key(0));
        if (block == null) {
            return false;
        }
        long offset = ranges.offset(0);
        return switch (detail.kind) {
            case READ -> block.allows(Rights.READ, offset, op.length);
            case WRITE -> block.allows(Rights.WRITE, offset, op.length);
            case ATOMIC ->
                block.allows(Rights.neededBy(detail.atomicOp, (op.flags & Frame.FETCH) != 0), offset, op.length)
                        && (offset & (detail.dataType.bytes() - 1)) == 0;
            default -> false;
        };
    }

    @Override
    void run(Op op) {
        Op.Detail detail = op.detail();
        SharedBlock block = requireNonNull(mapped.get(detail.ranges.key(0)));
        long offset = detail.ranges.offset(0);
        Status status;
        if (detail.kind == Frame.Kind.ATOMIC) {
            AtomicMemory.apply(
                    block.memory(),
                    offset,
                    op.length,
                    detail.atomicOp,
                    detail.dataType,
                    requireNonNull(detail.staging));
            status = AtomicValues.handOverResults(op);
        } else {
            block.memory().aim(remote, offset, op.length);
            status = detail.kind == Frame.Kind.WRITE ? copy(op.cursor(), remote) : copy(remote, op.cursor());
            remote.clear();
        }
        if (status == Status.OK) {
            status = detail.kind == Frame.Kind.WRITE ? block.finishWrite() : block.finishAccess();
        }
        requests.cameBack(op, status);
    }

    private static Status copy(Cursor from, Cursor to) {
        try {
            from.drain(to);
            return Status.OK;
        } catch (IllegalStateException | WrongThreadException arenaIsOutOfReach) {
            return Status.BAD_BUFFER;
        }
    }
}
