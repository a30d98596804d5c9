package dev.weft.verbs;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.weft.verbs.Abi.SigAction;
import java.util.concurrent.locks.LockSupport;

/** A C call that may sleep in the kernel for minutes. It has a thread of its own, and only a signal ends it early. */
final class SleepingCall {
    /** A signal that comes before the thread sleeps is lost, so it is repeated. */
    private static final long SIGNAL_PAUSE_NS = 200_000;

    /** The handler has nothing to do, and this C function does nothing. */
    private static final long IDLE_HANDLER = Pointer.nativeValue(
            NativeLibrary.getInstance(Platform.C_LIBRARY_NAME).getFunction("getpid"));

    private long nativeThread;
    private volatile boolean returned;

    SleepingCall(String name, Runnable call) {
        Thread.ofPlatform().name(name).daemon().start(() -> run(call));
    }

    private void run(Runnable call) {
        synchronized (this) {
            nativeThread = Libc.pthread_self();
        }
        try {
            call.run();
        } finally {
            synchronized (this) {
                returned = true;
            }
        }
    }

    /** Returns once the call has. If it still sleeps, it fails with {@code EINTR}. */
    void interrupt() {
        if (returned) {
            return;
        }
        // The JVM does not use SIGURG, and without a handler it is ignored.
        synchronized (SleepingCall.class) {
            // On the heap, since a close must work when direct memory has run out.
            long[] ours = new long[SigAction.BYTES / Long.BYTES];
            long[] previous = new long[ours.length];
            ours[SigAction.SA_HANDLER / Long.BYTES] = IDLE_HANDLER;
            Libc.sigaction(Abi.SIGURG, ours, previous);
            while (signalUnlessReturned()) {
                LockSupport.parkNanos(SIGNAL_PAUSE_NS);
            }
            Libc.sigaction(Abi.SIGURG, previous, ours);
        }
    }

    private synchronized boolean signalUnlessReturned() {
        if (!returned && nativeThread != 0) {
            Libc.pthread_kill(nativeThread, Abi.SIGURG);
        }
        return !returned;
    }
}
