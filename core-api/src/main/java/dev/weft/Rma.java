package dev.weft;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes of a peer's regions, under the rules of {@link Endpoint}. Remote addresses are offsets. A bad key, a
 * range outside the region or a missing right fails that operation alone, and changes nothing.
 *
 * <p>Toward one peer, writes and atomics apply in order, and a later send or remote data is seen only after their bytes
 * are in place. Any other order needs {@link Options#FENCE}.
 */
public interface Rma {
    /** The most remote ranges in one operation. */
    int MAX_RANGES = 4;

    /** Reads into a range of a buffer. */
    boolean read(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            ByteBuffer buffer,
            int offset,
            int length,
            Options options,
            @Nullable Object context);

    /** Reads into the bytes from position to limit. */
    default boolean read(
            Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer, @Nullable Object context) {
        return read(peer, region, regionOffset, buffer, buffer.position(), buffer.remaining(), Options.NONE, context);
    }

    /** Reads 1 to {@link #MAX_RANGES} ranges in turn, scattered over buffers of the same total length. */
    boolean read(Peer peer, List<RemoteRange> ranges, ByteBuffer[] buffers, Options options, @Nullable Object context);

    /** Writes a range of a buffer; {@code data} counts only with {@link Options#DATA}. */
    boolean write(
            Peer peer,
            RemoteRegion region,
            long regionOffset,
            ByteBuffer buffer,
            int offset,
            int length,
            long data,
            Options options,
            @Nullable Object context);

    /** Writes the bytes from position to limit. */
    default boolean write(
            Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer, @Nullable Object context) {
        return write(
                peer, region, regionOffset, buffer, buffer.position(), buffer.remaining(), 0, Options.NONE, context);
    }

    /** Writes 1 to {@link #MAX_RANGES} ranges in turn, gathered from buffers of the same total length. */
    boolean write(
            Peer peer,
            List<RemoteRange> ranges,
            ByteBuffer[] buffers,
            long data,
            Options options,
            @Nullable Object context);

    /** Writes the bytes from position to limit, then makes an {@link Operation#REMOTE_WRITE} completion at the target. */
    default boolean writeWithData(
            Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer, long data, @Nullable Object context) {
        return write(
                peer, region, regionOffset, buffer, buffer.position(), buffer.remaining(), data, Options.DATA, context);
    }

    /** Writes the bytes from position to limit as an {@link Options#INJECT inject}. */
    default boolean inject(Peer peer, RemoteRegion region, long regionOffset, ByteBuffer buffer) {
        return write(
                peer, region, regionOffset, buffer, buffer.position(), buffer.remaining(), 0, Options.INJECT, null);
    }
}
