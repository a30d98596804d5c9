package dev.weft.kit.loop;

import dev.weft.kit.link.Reactor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.CloseHelper;

/** A domain's selector. Only {@link #sleep} and {@link #wakeup} may be called without the domain's lock. */
final class Channels implements AutoCloseable {
    private final Selector selector;
    private final List<SelectionKey> ready = new ArrayList<>();
    private final Consumer<SelectionKey> collect = ready::add;
    private final Runnable onChange;
    private boolean holdsClosed;

    /** A sleeper does not see a change of interest, so {@code onChange} must wake it. */
    Channels(Runnable onChange) throws IOException {
        this.onChange = onChange;
        selector = Selector.open();
    }

    Reactor.Watch watch(SelectableChannel channel, int operations, Runnable onReady) throws IOException {
        SelectionKey key = channel.configureBlocking(false).register(selector, operations, onReady);
        onChange.run();
        return new Reactor.Watch() {
            @Override
            public void interest(int wanted) {
                if (key.isValid() && key.interestOps() != wanted) {
                    key.interestOps(wanted);
                    onChange.run();
                }
            }

            @Override
            public void close() {
                CloseHelper.quietClose(channel);
                holdsClosed = true;
                onChange.run();
            }
        };
    }

    /** A registered channel keeps its descriptor, and its port, until the selection after its close. */
    boolean holdsClosed() {
        return holdsClosed;
    }

    void poll() {
        holdsClosed = false;
        try {
            selector.selectNow(collect);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        dispatch();
    }

    /** Collects ready channels for {@link #dispatch}. */
    void sleep(long timeoutNs) {
        try {
            selector.select(collect, 1 + (timeoutNs - 1) / 1_000_000);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void dispatch() {
        while (!ready.isEmpty()) {
            SelectionKey key = ready.removeLast();
            if (key.isValid()) {
                ((Runnable) key.attachment()).run();
            }
        }
    }

    void wakeup() {
        selector.wakeup();
    }

    @Override
    public void close() {
        CloseHelper.quietClose(selector);
    }
}
