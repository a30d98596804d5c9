package dev.weft.kit.wire;

import static java.util.Objects.requireNonNull;

import dev.weft.Rma;
import dev.weft.Status;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongArrayQueue;

/**
 * The wire of libfabric's {@code tcp} provider. Its acknowledgements and read responses have no ids but come in order,
 * and its rendezvous uses one-byte slots, so this codec keeps what maps those to the engine's ids.
 *
 * <p>libfabric trusts its peer, so nothing is encoded that it does not expect.
 */
public final class LibfabricCodec implements Codec {
    private static final int VERSION = 3;
    private static final int BASE_BYTES = 16;
    private static final int MAX_BYTES = 120;
    private static final int LAST_SLOT = 254;

    private static final int OP_MESSAGE = 0;
    private static final int OP_TAGGED = 1;
    private static final int OP_READ = 2;
    private static final int OP_READ_RESPONSE = 3;
    private static final int OP_WRITE = 4;
    private static final int OP_READY_TO_SEND = 5;
    private static final int OP_CLEAR_TO_SEND = 6;
    private static final int OP_RENDEZVOUS_DATA = 7;
    private static final int OP_DATA_ACK = 2;

    private static final int FLAG_CQ_DATA = 1;
    private static final int FLAG_ACK_DELIVERY = 4;
    private static final int FLAG_ACK_COMMIT = 8;

    /** An offer between its ready-to-send and its data. */
    private static final class Slot {
        long id;
        int length;
        int wireFlags;
        boolean cleared;
    }

    private final Traits traits;
    private final boolean rendezvous;
    private final LongArrayQueue awaitingAck = new LongArrayQueue();
    private final LongArrayQueue awaitingResponse = new LongArrayQueue();
    private final Long2ObjectHashMap<Slot> ourOffersBySlot = new Long2ObjectHashMap<>();
    private final Long2ObjectHashMap<Slot> theirOffersBySlot = new Long2ObjectHashMap<>();
    private final Long2LongHashMap ourSlotsById = new Long2LongHashMap(-1);
    private final Frame plainMessage = new Frame();
    private int sequence;

    /**
     * A codec for one connection.
     *
     * @param tags whether the peer is an RDM endpoint; a tagged frame would crash a MSG one
     * @param rendezvous whether set-up agreed on it
     */
    public LibfabricCodec(boolean tags, boolean rendezvous) {
        this.rendezvous = rendezvous;
        traits = new Traits(
                false,
                false,
                Integer.MAX_VALUE,
                EnumSet.of(Frame.Kind.MESSAGE, Frame.Kind.WRITE, Frame.Kind.READ),
                tags);
    }

    @Override
    public Traits traits() {
        return traits;
    }

    @Override
    public boolean canOffer(int flags) {
        return rendezvous && (flags & Frame.TAGGED) != 0 && ourOffersBySlot.size() < LAST_SLOT;
    }

    @Override
    public int encodeMessage(int flags, long tag, long data, int length, ByteBuffer out, int offset)
            throws ProtocolException {
        plainMessage.flags = flags;
        plainMessage.tag = tag;
        plainMessage.data = data;
        plainMessage.payloadBytes = length;
        return encode(plainMessage, out, offset);
    }

    @Override
    public int encode(Frame frame, ByteBuffer out, int offset) throws ProtocolException {
        if (frame.kind == Frame.Kind.CREDIT || frame.kind == Frame.Kind.NEED || frame.kind == Frame.Kind.GOODBYE) {
            return 0;
        }
        if (frame.status != Status.OK) {
            throw new ProtocolException(
                    frame.status.description() + ", which libfabric's wire can only report by ending the connection");
        }
        int at = offset + BASE_BYTES;
        int flags = (frame.has(Frame.DATA) ? FLAG_CQ_DATA : 0) | (frame.has(Frame.CONFIRM) ? FLAG_ACK_DELIVERY : 0);
        if (frame.has(Frame.DATA)) {
            out.putLong(at, frame.data);
            at += 8;
        }
        if (frame.has(Frame.TAGGED)) {
            out.putLong(at, frame.tag);
            at += 8;
        }
        int op;
        long opData = 0;
        int ranges = 0;
        switch (frame.kind) {
            case MESSAGE -> op = frame.has(Frame.TAGGED) ? OP_TAGGED : OP_MESSAGE;
            case OFFER -> {
                op = OP_READY_TO_SEND;
                opData = takeSlot(frame, flags);
                out.putLong(at, frame.length);
                at += 8;
            }
            case PULL -> {
                op = OP_CLEAR_TO_SEND;
                opData = frame.id;
                requireNonNull(theirOffersBySlot.get(opData)).cleared = true;
            }
            case BODY -> {
                op = OP_RENDEZVOUS_DATA;
                opData = ourSlotsById.remove(frame.id);
                flags = requireNonNull(ourOffersBySlot.remove(opData)).wireFlags;
            }
            case WRITE, READ -> {
                op = frame.kind == Frame.Kind.WRITE ? OP_WRITE : OP_READ;
                ranges = frame.ranges.count();
                at = frame.ranges.encode(out, at);
            }
            case RESULT -> op = OP_READ_RESPONSE;
            case REPLY -> {
                op = OP_MESSAGE;
                opData = OP_DATA_ACK;
            }
            default -> throw new ProtocolException("libfabric's wire has no " + frame.kind + " frame");
        }
        if (op == OP_READ) {
            awaitingResponse.addLong(frame.id);
        } else if ((flags & FLAG_ACK_DELIVERY) != 0 && op != OP_READY_TO_SEND) {
            awaitingAck.addLong(frame.id);
        }
        int headerBytes = at - offset;
        out.putInt(offset, VERSION | op << 8 | flags << 16)
                .putInt(offset + 4, (int) opData | ranges << 8 | headerBytes << 16 | sequence++ << 24)
                .putLong(offset + 8, (long) headerBytes + frame.payloadBytes);
        return headerBytes;
    }

    private long takeSlot(Frame frame, int wireFlags) {
        long number = 1;
        while (ourOffersBySlot.containsKey(number)) {
            number++;
        }
        ourOffersBySlot.put(number, slotFor(frame, wireFlags));
        ourSlotsById.put(frame.id, number);
        return number;
    }

    private static Slot slotFor(Frame offer, int wireFlags) {
        Slot slot = new Slot();
        slot.id = offer.id;
        slot.length = offer.length;
        slot.wireFlags = wireFlags;
        return slot;
    }

    @Override
    public int decode(ByteBuffer in, int offset, int available, Frame frame) throws ProtocolException {
        if (available < BASE_BYTES) {
            return 0;
        }
        int headerBytes = in.get(offset + 6) & 0xff;
        require(in.get(offset) == VERSION, "a frame of another version");
        require(headerBytes >= BASE_BYTES && headerBytes <= MAX_BYTES, "a header length outside 16 to 120");
        if (available < headerBytes) {
            return 0;
        }
        int op = in.get(offset + 1) & 0xff;
        int opData = in.get(offset + 4) & 0xff;
        int payloadBytes = Frame.checkedLength(in.getLong(offset + 8) - headerBytes);
        if (op == OP_MESSAGE && opData == OP_DATA_ACK) {
            require(!awaitingAck.isEmpty(), "an acknowledgement that nothing awaits");
            frame.reset(Frame.Kind.REPLY, 0, awaitingAck.pollLong());
        } else if (op == OP_READ_RESPONSE) {
            require(!awaitingResponse.isEmpty(), "a read response that nothing awaits");
            frame.reset(Frame.Kind.RESULT, Frame.LAST, awaitingResponse.pollLong());
        } else if (op == OP_CLEAR_TO_SEND) {
            Slot slot = ourOffersBySlot.get(opData);
            if (slot == null || slot.cleared) {
                throw violation("a clear-to-send that nothing awaits");
            }
            slot.cleared = true;
            frame.reset(Frame.Kind.PULL, 0, slot.id);
            frame.length = slot.length;
        } else if (op == OP_RENDEZVOUS_DATA) {
            Slot slot = theirOffersBySlot.remove(opData);
            if (slot == null || !slot.cleared || slot.length != payloadBytes) {
                throw violation("rendezvous data that nothing awaits");
            }
            frame.reset(Frame.Kind.BODY, Frame.LAST | confirmFlag(slot.wireFlags), opData);
        } else {
            decodeRequest(in, offset, headerBytes, op, opData, frame);
        }
        frame.payloadBytes = payloadBytes;
        return headerBytes;
    }

    private void decodeRequest(ByteBuffer in, int offset, int headerBytes, int op, int opData, Frame frame)
            throws ProtocolException {
        Frame.Kind kind = switch (op) {
            case OP_MESSAGE, OP_TAGGED -> Frame.Kind.MESSAGE;
            case OP_READY_TO_SEND -> Frame.Kind.OFFER;
            case OP_WRITE -> Frame.Kind.WRITE;
            case OP_READ -> Frame.Kind.READ;
            default -> throw violation("the unknown operation " + op);
        };
        int wireFlags = kind == Frame.Kind.READ ? 0 : in.getChar(offset + 2);
        boolean hasData = (wireFlags & FLAG_CQ_DATA) != 0;
        boolean tagged = op == OP_TAGGED || op == OP_READY_TO_SEND;
        int ranges = op == OP_WRITE || op == OP_READ ? in.get(offset + 5) & 0xff : 0;
        int at = offset + BASE_BYTES + (hasData ? 8 : 0) + (tagged ? 8 : 0);
        require(ranges <= Rma.MAX_RANGES, "more than 4 segments");
        require(
                at + 24 * ranges + (kind == Frame.Kind.OFFER ? 8 : 0) <= offset + headerBytes,
                "a header too short for its operation");
        frame.reset(
                kind,
                confirmFlag(wireFlags)
                        | (hasData ? Frame.DATA : 0)
                        | (tagged ? Frame.TAGGED : 0)
                        | (kind == Frame.Kind.WRITE ? Frame.LAST : 0),
                opData);
        frame.data = hasData ? in.getLong(offset + BASE_BYTES) : 0;
        frame.tag = tagged ? in.getLong(at - 8) : 0;
        frame.ranges.decode(in, at, ranges);
        if (kind == Frame.Kind.OFFER) {
            frame.length = Frame.checkedLength(in.getLong(at));
            require(
                    rendezvous && theirOffersBySlot.put(opData, slotFor(frame, wireFlags)) == null,
                    "a ready-to-send that was not agreed, or whose slot is in use");
        }
    }

    private static int confirmFlag(int wireFlags) {
        return (wireFlags & (FLAG_ACK_DELIVERY | FLAG_ACK_COMMIT)) != 0 ? Frame.CONFIRM : 0;
    }

    private static void require(boolean holds, String otherwise) throws ProtocolException {
        if (!holds) {
            throw violation(otherwise);
        }
    }

    private static ProtocolException violation(String what) {
        return new ProtocolException("the libfabric peer sent " + what);
    }
}
