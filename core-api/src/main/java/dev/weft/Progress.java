package dev.weft;

/** Who moves operations along. */
public enum Progress {
    /** The caller's polls and waits do, and a daemon thread takes over while the caller is away. The default. */
    AUTO,
    /** Only the caller's polls and waits do. There is no thread. */
    MANUAL
}
