/** Joins the sockets and the protocol to the engine. */
@NullMarked
package dev.weft.udp.link;

import org.jspecify.annotations.NullMarked;
