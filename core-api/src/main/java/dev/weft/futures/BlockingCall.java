package dev.weft.futures;

import dev.weft.Status;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Waits for one operation. It polls briefly and then parks, so a virtual thread gives its carrier up. */
final class BlockingCall {

    private BlockingCall() {}

    static <T> @Nullable T run(Pump pump, Request<T> request, long timeoutNs) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Pending<T> pending = new Pending<>(request);
        pump.submit(pending);
        pump.poll();
        boolean timedOut = !pending.outcome.isDone() && finish(pump, pending, timeoutNs);
        try {
            return pending.outcome.join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof OperationException failure)) {
                throw e.getCause() instanceof RuntimeException misuse ? misuse : e;
            }
            if (Pending.isCancellation(failure) && Thread.interrupted()) {
                throw new InterruptedException();
            }
            // A new exception, so that its trace is the caller's.
            throw timedOut && Pending.isCancellation(failure)
                    ? new OperationException(
                            Status.CANCELLED,
                            "the operation did not end within "
                                    + Duration.ofNanos(timeoutNs).toMillis() + " ms",
                            new TimeoutException())
                    : new OperationException(failure.status(), "" + failure.getMessage(), failure.getCause());
        }
    }

    /** Returns once the operation has ended, with whether its time ran out. An interrupt stays set. */
    private static boolean finish(Pump pump, Pending<?> pending, long timeoutNs) {
        if (pump.pollBriefly(pending)) {
            return false;
        }
        pump.engage();
        try {
            if (await(pump, pending, timeoutNs)) {
                return false;
            }
            boolean interrupted = Thread.interrupted();
            if (!pump.backlog.withdraw(pending) && !await(pump, pending, Pump.GRACE.toNanos())) {
                pump.sever(pending);
            }
            while (!await(pump, pending, Long.MAX_VALUE)) {
                interrupted |= Thread.interrupted();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            return !interrupted;
        } finally {
            pump.release();
        }
    }

    /** Returns whether the operation has ended. An interrupt ends the wait, and stays set. */
    private static boolean await(Pump pump, Pending<?> pending, long timeoutNs) {
        try {
            if (pump.isCurrentThread()) {
                long startNs = System.nanoTime();
                for (long leftNs = timeoutNs;
                        leftNs > 0 && !pending.outcome.isDone();
                        leftNs = timeoutNs - (System.nanoTime() - startNs)) {
                    // Bounded, since another thread's poll may take the completion without ending this wait.
                    pump.await(Duration.ofNanos(Math.min(leftNs, Pump.GRACE.toNanos())));
                }
            } else {
                pending.outcome.get(timeoutNs, TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The outcome tells.
        }
        return pending.outcome.isDone();
    }
}
