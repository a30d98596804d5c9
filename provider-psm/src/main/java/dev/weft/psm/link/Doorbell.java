package dev.weft.psm.link;

import dev.weft.kit.link.Reactor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.util.ArrayDeque;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Passes callbacks to a domain from whichever thread polled the library, and wakes the domain if it sleeps. */
final class Doorbell implements AutoCloseable {
    private final ArrayDeque<Runnable> callbacks = new ArrayDeque<>();
    private final Pipe pipe;
    private final Reactor.Watch watch;
    private final ByteBuffer ringing = ByteBuffer.allocateDirect(1);
    private final ByteBuffer heard = ByteBuffer.allocateDirect(256);
    private volatile boolean rung;

    Doorbell(Reactor reactor) throws IOException {
        pipe = Pipe.open();
        pipe.sink().configureBlocking(false);
        watch = reactor.watch(pipe.source(), SelectionKey.OP_READ, this::wake);
    }

    synchronized void ring(Runnable callback, boolean mayBeAsleep) {
        callbacks.add(callback);
        rung = true;
        if (mayBeAsleep) {
            try {
                pipe.sink().write(ringing.clear());
            } catch (IOException e) {
                // The domain has closed.
            }
        }
    }

    private void wake() {
        try {
            pipe.source().read(heard.clear());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        answer();
    }

    /** Call with the domain's lock, and without the node's. */
    void answer() {
        for (Runnable callback = rung ? next() : null; callback != null; callback = next()) {
            callback.run();
        }
    }

    private synchronized @Nullable Runnable next() {
        rung = callbacks.size() > 1;
        return callbacks.poll();
    }

    @Override
    public void close() {
        watch.close();
        CloseHelper.quietClose(pipe.sink());
    }
}
