package dev.weft.psm.link;

import dev.weft.kit.natives.NativeFunction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The memory of one message. These are the only buffers that a library ever sees. */
final class Parcel {
    final int id;
    final ByteBuffer bytes;
    final long address;
    int length;

    /** Whether it counts against the large parcels that links may hold. */
    boolean isUnsentLarge;

    /** While it is being sent, to whom. */
    @Nullable
    Neighbour destination;

    /** While it is a posted receive, how many were posted before it. */
    long ordinal;

    Parcel(int id, int capacityBytes) {
        this.id = id;
        bytes = ByteBuffer.allocateDirect(capacityBytes).order(ByteOrder.LITTLE_ENDIAN);
        address = NativeFunction.addressOf(bytes);
    }

    boolean isLarge() {
        return bytes.capacity() > Sizes.SMALL_BYTES;
    }
}
