/** What one operation costs in time and garbage, on one thread. */
@NullMarked
package dev.weft.benchmarks;

import org.jspecify.annotations.NullMarked;
