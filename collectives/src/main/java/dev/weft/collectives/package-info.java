/**
 * Collective operations among the members of a {@link dev.weft.collectives.Group}, on any provider. {@link
 * dev.weft.collectives.Job} makes the group of all processes that {@code mpiexec} or {@code srun} started.
 */
@NullMarked
package dev.weft.collectives;

import org.jspecify.annotations.NullMarked;
