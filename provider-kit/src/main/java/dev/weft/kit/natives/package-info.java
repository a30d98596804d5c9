/** Calls into C libraries on the data path. */
@NullMarked
package dev.weft.kit.natives;

import org.jspecify.annotations.NullMarked;
