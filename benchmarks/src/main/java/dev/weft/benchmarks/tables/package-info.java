/** The commands that run timing programs in turn, and make tables and plots of what they print. */
@NullMarked
package dev.weft.benchmarks.tables;

import org.jspecify.annotations.NullMarked;
