/** The engine's frames, and the codecs that put them on a link. A codec is handed bytes, and has no socket or clock. */
@NullMarked
package dev.weft.kit.wire;

import org.jspecify.annotations.NullMarked;
