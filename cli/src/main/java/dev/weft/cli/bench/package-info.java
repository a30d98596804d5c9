/** {@code fi_bench}: times operations between two processes. */
@NullMarked
package dev.weft.cli.bench;

import org.jspecify.annotations.NullMarked;
