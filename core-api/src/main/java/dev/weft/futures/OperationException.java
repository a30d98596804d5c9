package dev.weft.futures;

import dev.weft.FabricException;
import dev.weft.Status;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** An operation ended with a status other than {@link Status#OK}. Its buffers are the caller's again. */
public final class OperationException extends FabricException {
    private static final long serialVersionUID = 1L;

    private final Status status;

    OperationException(Status status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    /** How the operation ended. */
    public Status status() {
        return status;
    }

    /** Whether a blocking call's timeout ended it. The status is then {@link Status#CANCELLED}. */
    public boolean timedOut() {
        return getCause() instanceof TimeoutException;
    }
}
