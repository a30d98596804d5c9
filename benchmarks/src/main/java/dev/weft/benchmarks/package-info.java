/** What one operation costs in time and garbage, with both endpoints driven by one thread. */
@NullMarked
package dev.weft.benchmarks;

import org.jspecify.annotations.NullMarked;
