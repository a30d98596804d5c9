/** Users' buffers and regions: walking them, staging them, mapping them and changing them atomically. */
@NullMarked
package dev.weft.kit.memory;

import org.jspecify.annotations.NullMarked;
