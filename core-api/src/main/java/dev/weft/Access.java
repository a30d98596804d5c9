package dev.weft;

/** What peers may do to a region. An atomic needs the right to write if it can change memory, and to read if it fetches. */
public enum Access {
    /** Read it. */
    REMOTE_READ,
    /** Write it. */
    REMOTE_WRITE
}
