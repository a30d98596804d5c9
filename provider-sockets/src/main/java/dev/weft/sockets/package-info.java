/** The {@code sockets} provider. Programs need this package only for its settings. */
@NullMarked
package dev.weft.sockets;

import org.jspecify.annotations.NullMarked;
