package dev.weft.kit.link;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * The memory of a region that is opening.
 *
 * @param windows its bytes in order, each buffer from 0 to its capacity: one, or from 2 GiB up one for each GiB. The
 *     last may go on beyond the size
 * @param sizeBytes its size
 * @param remoteRead whether peers may read it
 * @param remoteWrite whether peers may write it
 */
public record RegionMemory(List<ByteBuffer> windows, long sizeBytes, boolean remoteRead, boolean remoteWrite) {}
