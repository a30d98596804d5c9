package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.Options;
import dev.weft.Status;
import dev.weft.kit.link.SharedFiles;
import dev.weft.kit.memory.AtomicMemory;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Ranges;
import java.io.IOException;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads, writes and atomics on a local peer's regions, by mapping them. The first operation on a key goes by frames,
 * beside a request for the region's description. So does any that would fail, so that the target gives the verdict.
 */
final class DirectAccess {
    private static final int MAX_REMEMBERED_KEYS = 4096;

    private final SharedFiles files;
    private final Operations operations;
    private final Cursor remote = new Cursor();
    private final Long2ObjectHashMap<SharedBlock> mapped = new Long2ObjectHashMap<>();
    private final LongHashSet asked = new LongHashSet();

    private long latestKey;
    private @Nullable SharedBlock latest;

    DirectAccess(SharedFiles files, Operations operations) {
        this.files = files;
        this.operations = operations;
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

    /** The request that describes the operation's region, or null if there is no need for one. */
    @Nullable
    Op inquiryFor(Op op) {
        Ranges ranges = op.detail().ranges;
        if (ranges.count() != 1 || op.account == null) {
            return null;
        }
        SharedBlock known = mapped.get(ranges.key(0));
        if ((known != null && known.isOpen()) || asked.contains(ranges.key(0))) {
            return null;
        }
        if (asked.size() > MAX_REMEMBERED_KEYS) {
            asked.clear();
        }
        mapped.remove(ranges.key(0));
        asked.add(ranges.key(0));
        Op inquiry = operations.acquire(Frame.Kind.MAP, 0, Status.OK);
        inquiry.detail().ranges.add(ranges.key(0), 0, 0);
        inquiry.cursor()
                .set(
                        operations.stage(inquiry, SharedBlock.MAX_DESCRIPTION_BYTES),
                        0,
                        SharedBlock.MAX_DESCRIPTION_BYTES);
        return inquiry;
    }

    void learn(Op inquiry) {
        long key = inquiry.detail().ranges.key(0);
        if (mapped.size() >= MAX_REMEMBERED_KEYS) {
            mapped.clear();
        }
        try {
            mapped.put(
                    key,
                    SharedBlock.open(
                            files,
                            requireNonNull(inquiry.detail().staging),
                            inquiry.cursor().offset()));
            asked.remove(key);
            latest = null;
        } catch (IOException | FabricException e) {
            // The region has just been closed, or this process is out of mappings. Frames serve either way.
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

    /** A fenced operation goes by frames, so that it follows the sends before it. */
    boolean canRun(Op op) {
        Op.Detail detail = op.detail();
        Ranges ranges = detail.ranges;
        SharedBlock block = ranges.count() == 1 ? mapped.get(ranges.key(0)) : null;
        if (block == null || op.options.has(Options.FENCE)) {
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

    /** Does an operation that {@link #canRun}. */
    Status run(Op op) {
        Op.Detail detail = op.detail();
        SharedBlock block = requireNonNull(mapped.get(detail.ranges.key(0)));
        long offset = detail.ranges.offset(0);
        if (detail.kind == Frame.Kind.ATOMIC) {
            AtomicMemory.apply(
                    block.memory(),
                    offset,
                    op.length,
                    detail.atomicOp,
                    detail.dataType,
                    requireNonNull(detail.staging));
            AtomicValues.handOverResults(op);
        } else {
            block.memory().aim(remote, offset, op.length);
            if (detail.kind == Frame.Kind.WRITE) {
                op.cursor().drain(remote);
            } else {
                remote.drain(op.cursor());
            }
            remote.clear();
        }
        return block.finishAccess();
    }
}
