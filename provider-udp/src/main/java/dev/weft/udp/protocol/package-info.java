/** Reliable byte streams over datagrams, as state machines that are handed their packets and their time. Times are nanoseconds from any origin in the past. */
@NullMarked
package dev.weft.udp.protocol;

import org.jspecify.annotations.NullMarked;
