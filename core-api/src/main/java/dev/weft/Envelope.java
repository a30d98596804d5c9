package dev.weft;

import java.util.OptionalLong;

/**
 * What is known of a message before it is received.
 *
 * @param peer the sender
 * @param tag its tag
 * @param length its length in bytes
 * @param data its remote data, if it has any
 */
public record Envelope(Peer peer, long tag, int length, OptionalLong data) {}
