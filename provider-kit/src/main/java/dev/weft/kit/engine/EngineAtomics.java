package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.Capability;
import dev.weft.DataType;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.memory.AtomicMemory;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.SharedBlock;
import dev.weft.kit.memory.Windows;
import dev.weft.kit.wire.Frame;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Accepts one endpoint's atomics. */
final class EngineAtomics implements Atomics {
    private final Services services;
    private final EventLoop loop;
    private final Transmitter transmitter;

    EngineAtomics(Services services, Transmitter transmitter) {
        this.services = services;
        this.transmitter = transmitter;
        loop = services.loop;
    }

    @Override
    public Support query(AtomicOp op, DataType type) {
        if (!op.appliesTo(type) || (services.raw != null && !RawView.serves(op, type))) {
            return Support.NONE;
        }
        return services.info.offer().nativeCapabilities().contains(Capability.ATOMIC)
                ? Support.NATIVE
                : Support.SOFTWARE;
    }

    @Override
    public boolean update(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            ByteBuffer operands,
            Options options,
            @Nullable Object context) {
        require(!op.compares() && op != AtomicOp.READ, op, " has results: use fetch or compare");
        require(!options.has(Options.DATA), op, " cannot have DATA: only sends and writes can");
        return post(peer, region, regionOffset, op, type, operands, null, null, options, context);
    }

    @Override
    public boolean fetch(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            @Nullable ByteBuffer operands,
            ByteBuffer results,
            Options options,
            @Nullable Object context) {
        require(!op.compares(), op, " needs comparands: use compare");
        require(operands != null || op == AtomicOp.READ, op, " needs operands");
        return post(
                peer,
                region,
                regionOffset,
                op,
                type,
                op == AtomicOp.READ ? null : operands,
                null,
                requireNonNull(results),
                options,
                context);
    }

    @Override
    public boolean compare(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp op,
            DataType type,
            ByteBuffer operands,
            ByteBuffer comparands,
            ByteBuffer results,
            Options options,
            @Nullable Object context) {
        require(op.compares(), op, " takes no comparands: use fetch");
        return post(
                peer,
                region,
                regionOffset,
                op,
                type,
                requireNonNull(operands),
                requireNonNull(comparands),
                requireNonNull(results),
                options,
                context);
    }

    private static void require(boolean holds, AtomicOp op, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(op + otherwise);
        }
    }

    private boolean post(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            AtomicOp atomicOp,
            DataType type,
            @Nullable ByteBuffer operands,
            @Nullable ByteBuffer comparands,
            @Nullable ByteBuffer results,
            Options options,
            @Nullable Object context) {
        int length = (results != null ? results : requireNonNull(operands)).remaining();
        require(atomicOp.appliesTo(type), atomicOp, " has no meaning for floating point");
        require(
                (operands == null || operands.remaining() == length)
                        && (comparands == null || comparands.remaining() == length),
                atomicOp,
                " needs buffers of one length");
        if (length % type.bytes() != 0 || length > MAX_BYTES) {
            throw new IllegalArgumentException("an atomic takes whole " + type + " elements, up to " + MAX_BYTES
                    + " bytes of them, not " + length + " bytes");
        }
        transmitter.checkSize(length, options);
        if (results != null) {
            EngineRma.checkFetching(options);
            services.buffers.checkFillable(results);
        }
        if (operands != null) {
            BufferChecks.checkAccessible(operands);
        }
        if (comparands != null) {
            BufferChecks.checkAccessible(comparands);
        }
        loop.lock();
        try {
            Op op = begin(
                    peer,
                    region.key(),
                    EngineRma.locate(region, regionOffset),
                    atomicOp,
                    type,
                    length,
                    results == null ? 0 : Frame.FETCH,
                    options,
                    context);
            if (op != null) {
                if (results != null) {
                    op.setBuffer(results, results.position(), length);
                }
                AtomicValues.stage(services.operations, op, operands, comparands);
                transmitter.submit(op);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    @Override
    public boolean fetchAdd(Peer peer, RemoteRegion region, long regionOffset, long addend, @Nullable Object context) {
        return postShortcut(
                peer, region.key(), EngineRma.locate(region, regionOffset), AtomicOp.SUM, addend, 0, context);
    }

    @Override
    public boolean compareSwap(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            long expected,
            long replacement,
            @Nullable Object context) {
        return postShortcut(
                peer,
                region.key(),
                EngineRma.locate(region, regionOffset),
                AtomicOp.SWAP_IF_EQUAL,
                replacement,
                expected,
                context);
    }

    private boolean postShortcut(
            Peer peer,
            long key,
            long regionOffset,
            AtomicOp atomicOp,
            long operand,
            long comparand,
            @Nullable Object context) {
        loop.lock();
        try {
            SharedBlock block = transmitter.mappedRegion(peer, key, Options.NONE);
            if (block != null
                    && regionOffset % Long.BYTES == 0
                    && block.allows(Rights.READ | Rights.WRITE, regionOffset, Long.BYTES)) {
                Windows memory = block.memory();
                long earlier = AtomicMemory.apply(
                        memory.window(regionOffset),
                        memory.index(regionOffset),
                        atomicOp,
                        DataType.INT64,
                        operand,
                        comparand);
                transmitter.countMapped(Operation.ATOMIC);
                transmitter.completeNow(
                        peer, Operation.ATOMIC, block.finishAccess(), 0, Long.BYTES, 0, earlier, Options.NONE, context);
                return true;
            }
            Op op = begin(
                    peer, key, regionOffset, atomicOp, DataType.INT64, Long.BYTES, Frame.FETCH, Options.NONE, context);
            if (op != null) {
                AtomicValues.stageShortcut(services.operations, op, operand, comparand);
                transmitter.submit(op);
            }
            return op != null;
        } finally {
            loop.unlock();
        }
    }

    private @Nullable Op begin(
            Peer peer,
            long key,
            long regionOffset,
            AtomicOp atomicOp,
            DataType type,
            int length,
            int flags,
            Options options,
            @Nullable Object context) {
        Op op = transmitter.begin(peer, Operation.ATOMIC, Frame.Kind.ATOMIC, flags, options, context);
        if (op != null) {
            Op.Detail detail = op.detail();
            op.length = length;
            detail.ranges.add(key, regionOffset, length);
            detail.atomicOp = atomicOp;
            detail.dataType = type;
        }
        return op;
    }
}
