/** What the tools share: running a command, reading names, and talking to a second process. */
@NullMarked
package dev.weft.cli;

import org.jspecify.annotations.NullMarked;
