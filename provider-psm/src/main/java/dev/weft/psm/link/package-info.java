/** Links between endpoints, all carried by the one matched queue that a process has. */
@NullMarked
package dev.weft.psm.link;

import org.jspecify.annotations.NullMarked;
