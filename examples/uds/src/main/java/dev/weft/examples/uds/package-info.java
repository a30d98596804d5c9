/** A complete provider from outside Weft, over Unix domain sockets. */
@NullMarked
package dev.weft.examples.uds;

import org.jspecify.annotations.NullMarked;
