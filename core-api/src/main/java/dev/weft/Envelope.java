package dev.weft;

import java.util.OptionalLong;

/**
 * What is known of a message before it is received.
 *
 * @param source the sender
 * @param tag its tag
 * @param length its length in bytes
 * @param data its remote data, if it has any
 */
public record Envelope(Peer source, long tag, int length, OptionalLong data) {}
