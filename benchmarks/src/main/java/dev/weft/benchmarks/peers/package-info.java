/** Other Java libraries, doing the work of {@code fi_bench}'s latency and stream tests. */
@NullMarked
package dev.weft.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
