/** A key-value store whose reads are one-sided. */
@NullMarked
package dev.weft.examples.store;

import org.jspecify.annotations.NullMarked;
