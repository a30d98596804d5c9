package dev.weft;

/** How an operation ended. */
public enum Status {
    /** It was done. */
    OK("done"),
    /** The message was longer than the buffer, which holds its start. */
    TRUNCATED("the message is longer than the buffer"),
    /** It was cancelled, or its endpoint was closed. */
    CANCELLED("the operation was cancelled, or its endpoint closed"),
    /** The peer closed its endpoint. */
    PEER_CLOSED("the peer closed its endpoint"),
    /** The connection broke, or the peer fell silent. The operation may or may not have taken effect. */
    PEER_FAILED("the peer failed"),
    /** The connection ended while this process was paused. The operation may or may not have taken effect. */
    EXPIRED("the connection ended while this process made no progress"),
    /** No connection could be made. The operation had no effect. */
    UNREACHABLE("the peer cannot be reached"),
    /** The peer refused the connection. */
    REJECTED("the peer refused the connection"),
    /** The target has no open region with that key. */
    BAD_KEY("the target has no open region with that key"),
    /** The range does not lie within the region. */
    OUT_OF_RANGE("the range does not lie within the region"),
    /** The region does not grant that access. */
    ACCESS_DENIED("the region does not grant that access"),
    /** An atomic's elements are not in direct memory, or not aligned to their size. */
    MISALIGNED("atomics need elements in direct memory, aligned to their size"),
    /** A region was closed while the operation was using it. */
    REGION_CLOSED("a region was closed while the operation was using it"),
    /** The buffer's arena was closed while the operation was using it, or is confined to another thread than the polling one. */
    BAD_BUFFER("the buffer's arena was closed, or is confined to another thread"),
    /** The wire that this peer speaks cannot carry the operation. */
    UNSUPPORTED("the wire that this peer speaks cannot carry the operation");

    private final String description;

    Status(String description) {
        this.description = description;
    }

    /** The meaning, in words. */
    public String description() {
        return description;
    }
}
