package dev.weft.cli;

import dev.weft.Setting;

/** Reads the sizes of messages. */
public final class Sizes {
    private static final int MAX_BYTES = 1 << 30;

    private Sizes() {}

    /** Reads a size from 0 to 1 GiB, such as {@code 64} or {@code 4k}. */
    public static int parse(String text) {
        long bytes;
        try {
            bytes = Setting.parseSize(text);
        } catch (IllegalArgumentException e) {
            throw new ToolException("'" + text + "' is not a size", e);
        }
        if (bytes > MAX_BYTES) {
            throw new ToolException("the size " + text + " is above the limit of 1g");
        }
        return (int) bytes;
    }
}
