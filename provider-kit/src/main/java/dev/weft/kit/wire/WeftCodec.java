package dev.weft.kit.wire;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.Rma;
import dev.weft.Status;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;

/** Weft's own wire, version {@value #VERSION}, as docs/wire.md lays it out. It has no state. */
public final class WeftCodec implements Codec, Codec.PlainMessages {
    /** Peers agree on it during set-up. */
    public static final int VERSION = 1;

    /** The only instance. */
    public static final WeftCodec INSTANCE = new WeftCodec();

    private static final Traits TRAITS = new Traits(true, true, 512 * 1024, EnumSet.allOf(Frame.Kind.class), true);
    private static final int BASE_BYTES = 8;
    private static final int PLAIN_FLAGS = Frame.TAGGED | Frame.DATA;
    private static final int KNOWN_FLAGS =
            PLAIN_FLAGS | Frame.CONFIRM | Frame.LAST | Frame.FETCH | Frame.DRY | Frame.RETURN;

    // A constant's place in its list is its code on the wire.
    private static final List<Frame.Kind> KINDS = List.of(
            Frame.Kind.MESSAGE,
            Frame.Kind.OFFER,
            Frame.Kind.PULL,
            Frame.Kind.BODY,
            Frame.Kind.WRITE,
            Frame.Kind.READ,
            Frame.Kind.ATOMIC,
            Frame.Kind.MAP,
            Frame.Kind.RESULT,
            Frame.Kind.REPLY,
            Frame.Kind.CREDIT,
            Frame.Kind.NEED,
            Frame.Kind.GOODBYE,
            Frame.Kind.REVOKE);
    private static final List<Status> STATUSES = List.of(
            Status.OK,
            Status.BAD_KEY,
            Status.OUT_OF_RANGE,
            Status.ACCESS_DENIED,
            Status.MISALIGNED,
            Status.REGION_CLOSED,
            Status.UNSUPPORTED);
    private static final List<AtomicOp> OPS = List.of(
            AtomicOp.MIN,
            AtomicOp.MAX,
            AtomicOp.SUM,
            AtomicOp.PRODUCT,
            AtomicOp.LOGICAL_OR,
            AtomicOp.LOGICAL_AND,
            AtomicOp.LOGICAL_XOR,
            AtomicOp.BITWISE_OR,
            AtomicOp.BITWISE_AND,
            AtomicOp.BITWISE_XOR,
            AtomicOp.READ,
            AtomicOp.WRITE,
            AtomicOp.SWAP_IF_EQUAL,
            AtomicOp.SWAP_IF_NOT_EQUAL,
            AtomicOp.SWAP_IF_LESS_OR_EQUAL,
            AtomicOp.SWAP_IF_LESS,
            AtomicOp.SWAP_IF_GREATER_OR_EQUAL,
            AtomicOp.SWAP_IF_GREATER,
            AtomicOp.MASKED_SWAP);
    private static final List<DataType> TYPES = List.of(
            DataType.INT8,
            DataType.UINT8,
            DataType.INT16,
            DataType.UINT16,
            DataType.INT32,
            DataType.UINT32,
            DataType.INT64,
            DataType.UINT64,
            DataType.FLOAT,
            DataType.DOUBLE);

    private WeftCodec() {}

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public boolean canOffer(int flags) {
        return true;
    }

    @Override
    public int encodeMessage(int flags, long tag, long data, int length, ByteBuffer out, int offset) {
        int at = offset + BASE_BYTES;
        out.putLong(offset, (long) length << 32 | (long) flags << 8);
        if ((flags & Frame.TAGGED) != 0) {
            out.putLong(at, tag);
            at += 8;
        }
        if ((flags & Frame.DATA) != 0) {
            out.putLong(at, data);
            at += 8;
        }
        return at - offset;
    }

    @Override
    public int encode(Frame frame, ByteBuffer out, int offset) {
        int plainBytes = encodeMessage(frame.flags, frame.tag, frame.data, frame.payloadBytes, out, offset);
        if (frame.kind == Frame.Kind.MESSAGE && !frame.has(~PLAIN_FLAGS)) {
            return plainBytes;
        }
        out.put(offset, (byte) KINDS.indexOf(frame.kind))
                .put(offset + 2, (byte) STATUSES.indexOf(frame.status))
                .put(offset + 3, (byte) frame.ranges.count());
        return encodeRest(frame, out, offset + plainBytes) - offset;
    }

    private static int encodeRest(Frame frame, ByteBuffer out, int at) {
        boolean atomic = frame.kind == Frame.Kind.ATOMIC;
        out.putLong(at, frame.id)
                .putInt(at + 8, atomic ? OPS.indexOf(frame.atomicOp) : frame.length)
                .putInt(at + 12, atomic ? TYPES.indexOf(frame.dataType) : frame.position);
        return frame.ranges.encode(out, at + 16);
    }

    @Override
    public PlainMessages plainMessages() {
        return this;
    }

    @Override
    public int frameBytes(long base) {
        return isPlainMessage(base) && base >>> 32 <= EAGER_BYTES
                ? headerBytes(base) + length(base)
                : Integer.MAX_VALUE;
    }

    @Override
    public int headerBytes(long base) {
        return plainBytes(flags(base));
    }

    @Override
    public int length(long base) {
        return (int) (base >> 32);
    }

    @Override
    public int decode(ByteBuffer in, int offset, int available, Frame frame) throws ProtocolException {
        if (available < BASE_BYTES) {
            return 0;
        }
        long base = in.getLong(offset);
        int flags = flags(base);
        int plainBytes = plainBytes(flags);
        if (available < plainBytes) {
            return 0;
        }
        frame.reset(Frame.Kind.MESSAGE, flags, 0);
        frame.payloadBytes = Frame.checkedLength(length(base));
        if (frame.payloadBytes > ((base & 0xff) == 0 ? EAGER_BYTES : TRAITS.chunkBytes())) {
            throw new ProtocolException("a frame has a payload of " + frame.payloadBytes + " bytes");
        }
        frame.tag = tag(base, in, offset);
        frame.data = data(base, in, offset);
        if (isPlainMessage(base)) {
            return plainBytes;
        }
        int restBytes = decodeRest((int) base, in, offset + plainBytes, available - plainBytes, frame);
        return restBytes == 0 ? 0 : plainBytes + restBytes;
    }

    @Override
    public int flags(long base) {
        return (int) base >> 8 & 0xff;
    }

    private static boolean isPlainMessage(long base) {
        return ((int) base & ~(PLAIN_FLAGS << 8)) == 0;
    }

    private static int plainBytes(int flags) {
        return BASE_BYTES + 8 * Integer.bitCount(flags & PLAIN_FLAGS);
    }

    @Override
    public long tag(long base, ByteBuffer in, int offset) {
        return (flags(base) & Frame.TAGGED) == 0 ? 0 : in.getLong(offset + BASE_BYTES);
    }

    @Override
    public long data(long base, ByteBuffer in, int offset) {
        int flags = flags(base);
        return (flags & Frame.DATA) == 0 ? 0 : in.getLong(offset + plainBytes(flags) - 8);
    }

    private static int decodeRest(int base, ByteBuffer in, int at, int available, Frame frame)
            throws ProtocolException {
        frame.kind = lookUp(KINDS, base & 0xff, "kind");
        frame.status = lookUp(STATUSES, base >> 16 & 0xff, "status");
        int ranges = base >>> 24;
        if (frame.has(~KNOWN_FLAGS) || ranges > Rma.MAX_RANGES) {
            throw new ProtocolException("a frame has flags " + frame.flags + " and " + ranges + " ranges");
        }
        int bytes = 16 + 24 * ranges;
        if (available < bytes) {
            return 0;
        }
        frame.id = in.getLong(at);
        frame.length = Frame.checkedLength(in.getInt(at + 8));
        frame.position = Frame.checkedLength(in.getInt(at + 12));
        frame.ranges.decode(in, at + 16, ranges);
        if (frame.kind == Frame.Kind.ATOMIC) {
            frame.atomicOp = lookUp(OPS, frame.length, "atomic operation");
            frame.dataType = lookUp(TYPES, frame.position, "data type");
        }
        return bytes;
    }

    private static <T> T lookUp(List<T> table, int code, String what) throws ProtocolException {
        if (code >= table.size()) {
            throw new ProtocolException("a frame has the unknown " + what + " " + code);
        }
        return table.get(code);
    }
}
