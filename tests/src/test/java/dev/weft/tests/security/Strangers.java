package dev.weft.tests.security;

import dev.weft.Address;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Threading;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.StreamLinks;
import dev.weft.kit.link.Transport;
import dev.weft.kit.loop.EventLoop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Bare links to a test's listener, on any provider, that say what the test tells them to. */
final class Strangers implements AutoCloseable {
    private final EventLoop loop = new EventLoop(Threading.DOMAIN, Progress.MANUAL);
    private final StreamLinks streams = new StreamLinks(loop);
    private final List<Stranger> all = new ArrayList<>();
    private final Settings settings;
    private final Transport transport;
    private final Listener ownPort;

    Strangers(Way way) throws IOException {
        Hints hints = way.rdm();
        settings = hints.settings();
        transport = way == Way.SOCKETS
                ? null
                : openTransport(Fabrics.discover(hints).best());
        ownPort = transport == null ? null : transport.listen(null, settings, Link::close);
    }

    private Transport openTransport(Info info) {
        try {
            Method open = TransportProvider.class.getDeclaredMethod("openTransport", Info.class, Reactor.class);
            open.setAccessible(true);
            return (Transport) open.invoke(info.provider(), info, loop);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no transport", e);
        }
    }

    /** One connection. */
    static final class Stranger {
        final ByteArrayOutputStream heard = new ByteArrayOutputStream();
        private final Link link;
        private ByteBuffer unsent = ByteBuffer.allocate(0);
        private boolean connected;
        private boolean dropped;

        private Stranger(Link link) {
            this.link = link;
        }

        Stranger say(byte[] bytes) {
            unsent = ByteBuffer.allocate(unsent.remaining() + bytes.length)
                    .put(unsent)
                    .put(bytes)
                    .flip();
            step();
            return this;
        }

        boolean isDropped() {
            return dropped;
        }

        private void step() {
            try {
                connected = connected || (!dropped && link.finishConnect());
                if (connected && !dropped) {
                    write();
                    link.poll(this::hear);
                }
            } catch (IOException e) {
                dropped = true;
            }
        }

        private void write() {
            while (unsent.hasRemaining()) {
                int bytes = Math.min(unsent.remaining(), link.maxFrameBytes());
                int at = link.claim(bytes);
                if (at == Link.FULL) {
                    break;
                }
                link.sendBuffer().put(at, unsent, unsent.position(), bytes);
                link.commit(bytes);
                unsent.position(unsent.position() + bytes);
            }
            unsent = unsent.hasRemaining() ? unsent : ByteBuffer.allocate(0);
            link.flush();
        }

        private int hear(ByteBuffer buffer, int offset, int length) {
            for (int i = 0; i < length; i++) {
                heard.write(buffer.get(offset + i));
            }
            return length;
        }
    }

    /** Returns once the link is up, so that strangers arrive in the order dialled. */
    Stranger dial(Address listener) throws IOException {
        Stranger stranger = new Stranger(
                transport == null
                        ? streams.adapt(SocketChannel.open(listener.toSocketAddress()))
                        : transport.dial(listener, ownPort.boundAddress(), settings));
        all.add(stranger);
        Scene.until("a stranger's link", () -> {
            loop.progress();
            stranger.step();
            return stranger.connected || stranger.dropped;
        });
        return stranger;
    }

    /** Keeps all the links going until the condition holds. */
    void until(String what, BooleanSupplier condition) {
        Scene.until(what, () -> {
            loop.progress();
            all.forEach(Stranger::step);
            return condition.getAsBoolean();
        });
    }

    @Override
    public void close() {
        all.forEach(stranger -> stranger.link.close());
        if (transport != null) {
            ownPort.close();
            transport.close();
        }
        loop.close();
    }
}
