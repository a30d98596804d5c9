/** {@code fi_pingpong}: libfabric's ping-pong test, with either program at the other end. */
@NullMarked
package dev.weft.cli.pingpong;

import org.jspecify.annotations.NullMarked;
