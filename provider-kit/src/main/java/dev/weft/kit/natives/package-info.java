/** Calls into C libraries on the data path. A provider that uses this package must itself depend on JNA. */
@NullMarked
package dev.weft.kit.natives;

import org.jspecify.annotations.NullMarked;
