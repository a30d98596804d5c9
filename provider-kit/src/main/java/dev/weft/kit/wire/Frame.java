package dev.weft.kit.wire;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.Status;
import java.net.ProtocolException;

/** The header of one frame, in the engine's terms. Mutable and reused: only the fields that its kind names count. */
public final class Frame {
    /** The most bytes that any codec's header takes. */
    public static final int MAX_HEADER_BYTES = 144;

    /** Flag: {@link #tag} counts. */
    public static final int TAGGED = 1;

    /** Flag: {@link #data} counts. */
    public static final int DATA = 2;

    /** Flag: the sender awaits a {@link Kind#REPLY} once the payload is stored. */
    public static final int CONFIRM = 4;

    /** Flag: the last chunk of its operation. */
    public static final int LAST = 8;

    /** Flag: an atomic whose earlier values are wanted. */
    public static final int FETCH = 16;

    /** Flag: a {@link Kind#CREDIT} asks for unused credit back, and a {@link Kind#NEED} brings it, as position and id. */
    public static final int RETURN = 64;

    /** Flag on a {@link Kind#CREDIT}: no more byte credit can be had for now. */
    public static final int DRY = 32;

    /** What a frame is for. The ids are those of the side that started the operation. */
    public enum Kind {
        /** A message with its payload. It has an id only with {@link Frame#CONFIRM}. */
        MESSAGE,
        /** A message of {@link Frame#length} bytes, whose payload waits with the sender. A range opens it to RDMA. */
        OFFER,
        /** Asks for the first {@link Frame#length} bytes of an offer. A range opens the receive to RDMA. */
        PULL,
        /** The next chunk of a pulled offer, after {@link Frame#position} bytes by RDMA; the last has a status. */
        BODY,
        /** The chunk of a write that starts at {@link Frame#position}. With no ranges it only asks for a reply. */
        WRITE,
        /** Asks for the bytes of the ranges. */
        READ,
        /** An atomic on one range. The payload is the operands, then the comparands, little-endian. */
        ATOMIC,
        /** Asks for the description of the region of one range. */
        MAP,
        /** The next chunk of the answer to a read, a fetching atomic or a map; the last has a status. */
        RESULT,
        /** The status of any other operation. */
        REPLY,
        /** Lends {@link Frame#position} headers and {@link Frame#length} bytes. */
        CREDIT,
        /** Asks for a credit frame: for bytes if {@link Frame#length} is not 0, and else as a heartbeat. */
        NEED,
        /** The sender's last frame. */
        GOODBYE,
        /** The region whose key is {@link Frame#id} has closed, so its description no longer holds. */
        REVOKE
    }

    public Kind kind = Kind.MESSAGE;
    public int flags;
    public int payloadBytes;
    public long tag;
    public long data;
    public long id;
    public int length;
    public int position;
    public Status status = Status.OK;
    public AtomicOp atomicOp = AtomicOp.READ;
    public DataType dataType = DataType.INT64;
    public final Ranges ranges = new Ranges();

    /** Whether the flag is set. */
    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** Starts a frame with no payload, no ranges and a good status. */
    public void reset(Kind newKind, int newFlags, long newId) {
        kind = newKind;
        flags = newFlags;
        id = newId;
        payloadBytes = 0;
        length = 0;
        position = 0;
        status = Status.OK;
        ranges.clear();
    }

    static int checkedLength(long bytes) throws ProtocolException {
        if (bytes < 0 || bytes > Integer.MAX_VALUE) {
            throw new ProtocolException(
                    "a frame gives a length of " + Long.toUnsignedString(bytes) + " bytes, which no buffer can hold");
        }
        return (int) bytes;
    }
}
