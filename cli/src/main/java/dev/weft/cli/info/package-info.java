/** {@code fi_info}: lists what the machine offers. */
@NullMarked
package dev.weft.cli.info;

import org.jspecify.annotations.NullMarked;
