package dev.weft;

import org.jspecify.annotations.Nullable;

/** A failure of the fabric or the machine, rather than a misuse of the API. The message names the cause. */
public class FabricException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** A failure with no underlying exception. */
    public FabricException(String message) {
        super(message);
    }

    /** A failure that {@code cause} led to. */
    public FabricException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
