/** Datagram input and output, through NIO or through the system calls of Linux. */
@NullMarked
package dev.weft.udp.socket;

import org.jspecify.annotations.NullMarked;
