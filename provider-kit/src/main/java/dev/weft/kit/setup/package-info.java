/** How a link becomes a connection: an ordered list of stages, which recognise the peer, choose the route and introduce the endpoints. */
@NullMarked
package dev.weft.kit.setup;

import org.jspecify.annotations.NullMarked;
