/** A domain's lock, progress, timers and sleep. It knows nothing of messages. */
@NullMarked
package dev.weft.kit.loop;

import org.jspecify.annotations.NullMarked;
