package dev.weft.kit.engine;

import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRange;
import dev.weft.RemoteRegion;
import dev.weft.Rma;
import dev.weft.Status;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.memory.Cursor;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Accepts one endpoint's reads and writes. */
final class EngineRma implements Rma {
    private static final Options ONLY_OUTGOING = Options.INJECT.and(Options.DATA);

    private final EventLoop loop;
    private final BufferChecks checks;
    private final Transmitter transmitter;

    EngineRma(Services services, Transmitter transmitter) {
        loop = services.loop;
        checks = services.buffers;
        this.transmitter = transmitter;
    }

    /** The offset as the fabric counts it. */
    static long locate(RemoteRegion region, long regionOffset) {
        if (regionOffset < 0) {
            throw new IllegalArgumentException("the offset into the region is negative: " + regionOffset);
        }
        return region.base() + regionOffset;
    }

    /** An operation that brings bytes back has a buffer to hand back, and nothing to tell the target. */
    static void checkFetching(Options options) {
        if (options.has(ONLY_OUTGOING)) {
            throw new IllegalArgumentException("a read or a fetching atomic cannot have INJECT or DATA");
        }
    }

    @Override
    public boolean read(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            ByteBuffer buffer,
            int offset,
            int length,
            Options options,
            @Nullable Object context) {
        checkFetching(options);
        BufferChecks.checkWritable(buffer);
        return post(
                Operation.READ,
                peer,
                region.key(),
                locate(region, regionOffset),
                buffer,
                offset,
                length,
                0,
                options,
                context);
    }

    @Override
    public boolean write(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            ByteBuffer buffer,
            int offset,
            int length,
            long data,
            Options options,
            @Nullable Object context) {
        return post(
                Operation.WRITE,
                peer,
                region.key(),
                locate(region, regionOffset),
                buffer,
                offset,
                length,
                data,
                options,
                context);
    }

    @Override
    public boolean read(
            Peer peer, List<RemoteRange> ranges, ByteBuffer[] buffers, Options options, @Nullable Object context) {
        checkFetching(options);
        checks.checkFillable(buffers);
        return post(Operation.READ, peer, List.copyOf(ranges), buffers, 0, options, context);
    }

    @Override
    public boolean write(
            Peer peer,
            List<RemoteRange> ranges,
            ByteBuffer[] buffers,
            long data,
            Options options,
            @Nullable Object context) {
        checks.checkPostable(buffers, options);
        return post(Operation.WRITE, peer, List.copyOf(ranges), buffers, data, options, context);
    }

    private boolean post(
            Operation operation,
            Peer peer,
            long key,
            long regionOffset,
            ByteBuffer buffer,
            int offset,
            int length,
            long data,
            Options options,
            @Nullable Object context) {
        Objects.checkFromIndexSize(offset, length, buffer.limit());
        transmitter.checkSize(length, options);
        loop.lock();
        try {
            SharedBlock block = transmitter.mappedRegion(peer, key, options);
            boolean reads = operation == Operation.READ;
            if (block != null
                    && block.allows(reads ? Rights.READ : Rights.WRITE, regionOffset, length)
                    && block.memory().isContiguous(regionOffset, length)) {
                ByteBuffer window = block.memory().window(regionOffset);
                int index = block.memory().index(regionOffset);
                if (reads) {
                    Cursor.copy(window, index, buffer, offset, length);
                } else {
                    Cursor.copy(buffer, offset, window, index, length);
                }
                Status status = reads ? block.finishAccess() : block.finishWrite();
                transmitter.countMapped(operation);
                transmitter.completeNow(peer, operation, status, offset, length, 0, 0, options, context);
                return true;
            }
            checks.checkPostable(buffer, options);
            Op op = begin(operation, peer, data, options, context);
            if (op != null) {
                op.setBuffer(buffer, offset, length);
                op.detail().ranges.add(key, regionOffset, length);
                transmitter.submit(op);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    private boolean post(
            Operation operation,
            Peer peer,
            List<RemoteRange> ranges,
            ByteBuffer[] buffers,
            long data,
            Options options,
            @Nullable Object context) {
        int localBytes = Cursor.totalBytes(buffers);
        long remoteBytes = 0;
        for (int i = 0; i < ranges.size(); i++) {
            remoteBytes += ranges.get(i).length();
        }
        if (ranges.isEmpty() || ranges.size() > MAX_RANGES) {
            throw new IllegalArgumentException(
                    "an operation takes 1 to " + MAX_RANGES + " remote ranges, not " + ranges.size());
        }
        if (localBytes != remoteBytes) {
            throw new IllegalArgumentException(
                    "the buffers hold " + localBytes + " bytes, and the remote ranges " + remoteBytes);
        }
        transmitter.checkSize(localBytes, options);
        loop.lock();
        try {
            Op op = begin(operation, peer, data, options, context);
            if (op != null) {
                op.setBuffers(buffers);
                for (int i = 0; i < ranges.size(); i++) {
                    RemoteRange range = ranges.get(i);
                    op.detail()
                            .ranges
                            .add(range.region().key(), locate(range.region(), range.offset()), range.length());
                }
                transmitter.submit(op);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    // A write is always confirmed, since a bad key must fail it.
    private @Nullable Op begin(Operation operation, Peer peer, long data, Options options, @Nullable Object context) {
        Op op = operation == Operation.READ
                ? transmitter.begin(peer, operation, Frame.Kind.READ, 0, options, context)
                : transmitter.begin(
                        peer,
                        operation,
                        Frame.Kind.WRITE,
                        Frame.CONFIRM | Transmitter.dataFlag(options),
                        options,
                        context);
        if (op != null) {
            op.data = data;
        }
        return op;
    }
}
