/** The {@code udp} provider. Programs need this package only for its settings. */
@NullMarked
package dev.weft.udp;

import org.jspecify.annotations.NullMarked;
