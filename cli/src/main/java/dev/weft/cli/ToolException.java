package dev.weft.cli;

/** Ends a tool with a message and an exit status. The statuses are those of libfabric's tools. */
public final class ToolException extends RuntimeException {
    /** Any failure that has no status of its own. */
    public static final int FAILED = 1;
    /** A name that does not exist: Linux's {@code EINVAL}. */
    public static final int BAD_NAME = 22;
    /** No offer meets the request: Linux's {@code ENODATA}. */
    public static final int NO_MATCH = 61;
    /** The bytes that arrived are not those that were sent. */
    public static final int BAD_DATA = 255;

    private static final long serialVersionUID = 1L;

    private final int status;

    public ToolException(int status, String message) {
        super(message);
        this.status = status;
    }

    public ToolException(String message) {
        this(FAILED, message);
    }

    public ToolException(String what, Exception cause) {
        super(what + ": " + cause.getMessage(), cause);
        status = FAILED;
    }

    public int status() {
        return status;
    }
}
