/**
 * Reliable endpoints over links. A post goes from {@code Transmitter} through {@code Outbound} to a link; a frame goes
 * from {@code Inbound} to {@code Deliveries} or {@code RemoteAccess}; both end in {@code Operations} and a {@code
 * Completions} queue. The classes that implement the API take the domain's lock, and all others assume that it is held.
 */
@NullMarked
package dev.weft.kit.engine;

import org.jspecify.annotations.NullMarked;
