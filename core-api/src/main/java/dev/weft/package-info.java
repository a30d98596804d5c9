/**
 * Messages, tags, remote memory and atomics over whichever fabric the machine has. Start at {@link dev.weft.Fabrics}.
 *
 * <h2>Three outcomes</h2>
 *
 * A call that posts an operation returns {@code false} when a queue is full: nothing was kept, so poll and try again.
 * Misuse throws at the call. A failure in flight is a {@link dev.weft.Completion} with a status and a cause. An accepted
 * operation completes exactly once.
 *
 * <h2>Buffers</h2>
 *
 * Any {@link java.nio.ByteBuffer} will do, and none needs registering. An offset is an absolute index, and the range
 * must lie below the limit; forms without an offset use the bytes from position to limit. Position, limit and byte order
 * are never changed. The range belongs to Weft from the call that is accepted until its completion is read or the
 * endpoint's {@code close} returns: until then do not write to it, nor read a range that is being filled.
 *
 * <p>A buffer of an {@link java.lang.foreign.Arena} works too, but automatic progress refuses one that is confined to a
 * thread, unless its bytes are copied during the call. Close the arena only after its operations have ended and its
 * regions are closed.
 *
 * <h2>Options</h2>
 *
 * Make {@link dev.weft.Hints}, {@link dev.weft.EndpointOptions} and {@link dev.weft.RegionOptions} with their {@code of}
 * methods. A release may add components to these records, which changes their constructors.
 *
 * <h2>Threads</h2>
 *
 * Values are immutable. By default every other object is thread-safe. With {@link dev.weft.Threading#DOMAIN} the caller
 * lets one thread at a time into a domain and all that was opened from it. Handlers run on the polling thread with no
 * lock held.
 *
 * <h2>Closing</h2>
 *
 * Closing a parent closes its children, and closing twice is harmless. Using a closed object throws {@link
 * java.lang.IllegalStateException}.
 */
@NullMarked
package dev.weft;

import org.jspecify.annotations.NullMarked;
