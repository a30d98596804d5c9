/** A request-reply server and its client, on futures. */
@NullMarked
package dev.weft.examples.reply;

import org.jspecify.annotations.NullMarked;
