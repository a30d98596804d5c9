/**
 * Futures and blocking calls on any endpoint, with no polling loop. Start at {@link
 * dev.weft.futures.FutureEndpoint#open}.
 */
@NullMarked
package dev.weft.futures;

import org.jspecify.annotations.NullMarked;
