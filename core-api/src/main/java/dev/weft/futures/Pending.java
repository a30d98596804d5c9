package dev.weft.futures;

import dev.weft.Completion;
import dev.weft.Status;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request from its call to its end, and its context on the endpoint. */
final class Pending<T> {
    final Request<T> request;

    /** Completed once the buffers are free, on whichever thread learns of it. No user's future depends on it directly. */
    final CompletableFuture<@Nullable T> outcome = new CompletableFuture<>();

    Pending(Request<T> request) {
        this.request = request;
    }

    void end(Completion done) {
        if (done.ok()) {
            outcome.complete(request.result().apply(done));
        } else {
            outcome.completeExceptionally(Request.failure(done));
        }
    }

    /** Ends a request that the endpoint never took. */
    void endUnposted(String why) {
        outcome.completeExceptionally(new OperationException(Status.CANCELLED, why, null));
    }

    static boolean isCancellation(@Nullable Throwable failure) {
        return failure instanceof OperationException known && known.status() == Status.CANCELLED;
    }
}
