/** The integer sort (IS) of the NAS Parallel Benchmarks, on collectives. */
@NullMarked
package dev.weft.examples.sort;

import org.jspecify.annotations.NullMarked;
