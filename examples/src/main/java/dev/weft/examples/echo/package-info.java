/** A client of a C program on libfabric. */
@NullMarked
package dev.weft.examples.echo;

import org.jspecify.annotations.NullMarked;
