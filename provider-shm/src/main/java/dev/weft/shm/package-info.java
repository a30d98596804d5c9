/** The {@code shm} provider. Programs need this package only for its settings. */
@NullMarked
package dev.weft.shm;

import org.jspecify.annotations.NullMarked;
