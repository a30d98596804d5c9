package dev.weft.verbs;

import dev.weft.kit.link.Reactor;
import dev.weft.verbs.Abi.PollFd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.agrona.CloseHelper;

/**
 * Has a reactor run callbacks when native descriptors are readable. A selector takes only Java's channels, so a daemon
 * thread sleeps in {@code poll} and rings a pipe. It then stands by until the callbacks have run.
 */
final class FdWatcher implements AutoCloseable {
    private final List<Runnable> callbacks;
    private final Block descriptors;
    private final Pipe pipe;
    private final Reactor.Watch watch;
    private final int stopFd;
    private final Thread thread = new Thread(this::run, "weft-verbs-events");
    private final Semaphore served = new Semaphore(0);
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final ByteBuffer ring = ByteBuffer.allocateDirect(1);
    private final ByteBuffer rings = ByteBuffer.allocateDirect(64);
    private volatile boolean anyReady;
    private volatile boolean closed;

    /** Makes the descriptors non-blocking. A callback should read until there is no more. */
    FdWatcher(Reactor reactor, Map<Integer, Runnable> callbacksByFd) throws IOException {
        List<Integer> fds = List.copyOf(callbacksByFd.keySet());
        callbacks = fds.stream().map(callbacksByFd::get).toList();
        descriptors = Block.of((fds.size() + 1) * PollFd.BYTES);
        for (int i = 0; i < fds.size(); i++) {
            Libc.check(Libc.fcntl(fds.get(i), Abi.F_SETFL, Abi.O_NONBLOCK), "fcntl");
            setFd(i, fds.get(i));
        }
        pipe = Pipe.open();
        pipe.sink().configureBlocking(false);
        watch = reactor.watch(pipe.source(), SelectionKey.OP_READ, this::serve);
        stopFd = Libc.eventfd(0, Abi.EFD_CLOEXEC);
        if (stopFd < 0) {
            IOException failure = Libc.failure("eventfd", Libc.errno());
            closePipe();
            throw failure;
        }
        setFd(fds.size(), stopFd);
        thread.setDaemon(true);
        thread.start();
    }

    private void setFd(int index, int fd) {
        descriptors
                .bytes()
                .putInt(index * PollFd.BYTES + PollFd.FD, fd)
                .putShort(index * PollFd.BYTES + PollFd.EVENTS, (short) Abi.POLLIN);
    }

    private void run() {
        while (!closed) {
            if (Libc.poll(descriptors.address(), callbacks.size() + 1L, -1) > 0) {
                anyReady = true;
                ring();
                served.acquireUninterruptibly();
            }
        }
    }

    private synchronized void ring() {
        try {
            if (!closed) {
                pipe.sink().write(ring.clear());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has the reactor run a task. Any thread may call it, without the lock. */
    void post(Runnable task) {
        tasks.add(task);
        ring();
    }

    private void serve() {
        try {
            pipe.source().read(rings.clear());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (anyReady) {
            anyReady = false;
            try {
                for (int i = 0; i < callbacks.size(); i++) {
                    serve(i);
                }
            } finally {
                served.release();
            }
        }
        for (Runnable task; (task = tasks.poll()) != null; ) {
            task.run();
        }
    }

    private void serve(int index) {
        int events = descriptors.bytes().getShort(index * PollFd.BYTES + PollFd.REVENTS);
        if (events != 0) {
            callbacks.get(index).run();
        }
        if ((events & ~Abi.POLLIN) != 0) {
            setFd(index, -1); // The device has gone, and its descriptor would be ready for ever.
        }
    }

    /** Afterwards the descriptors may be closed. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        Libc.eventfd_write(stopFd, 1);
        served.release();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        Libc.close(stopFd);
        closePipe();
    }

    private void closePipe() {
        watch.close();
        CloseHelper.quietClose(pipe.sink());
    }
}
