package dev.weft.tests;

import dev.weft.Address;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Progress;
import dev.weft.Provider;
import dev.weft.Settings;
import dev.weft.Threading;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.kit.loop.EventLoop;
import dev.weft.psm.link.PsmTransport;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * The conformance kit drives both ends from one JVM. To put it between two processes, every link goes to a relay
 * process, which passes its bytes on over a second link, back to the port that the first four of them name.
 */
final class PsmRelay {
    private PsmRelay() {}

    /** Prints its address, and relays until its input ends or has a line. */
    public static void main(String[] args) throws IOException {
        EventLoop loop = new EventLoop(Threading.SAFE, Progress.AUTO);
        loop.lock();
        Transport transport = new PsmTransport(PsmLab.setupWithShm(), loop);
        System.out.println(transport
                .listen(null, Settings.NONE, link -> new Splice(transport, link).run())
                .address());
        loop.unlock();
        System.in.read();
    }

    private static final class Splice {
        private final Transport transport;
        private final Link first;
        private Link second;

        Splice(Transport transport, Link first) {
            this.transport = transport;
            this.first = first;
            first.onReady(this::run);
        }

        void run() {
            try {
                while (second == null) {
                    if (first.poll(this::dial) == 0 && first.arm(true)) {
                        return;
                    }
                }
                boolean resting;
                do {
                    boolean forth = pass(first, second);
                    boolean back = pass(second, first);
                    resting = first.arm(forth);
                    resting &= second.arm(back);
                } while (!resting);
            } catch (IOException ended) {
                first.close();
                if (second != null) {
                    second.close();
                }
            }
        }

        private int dial(ByteBuffer in, int offset, int length) throws IOException {
            Address target = new Address(PsmLab.generation().scheme(), "dialler", in.getInt(offset));
            second = transport.dial(first.peerAddress(target), null, Settings.NONE);
            second.onReady(this::run);
            return Integer.BYTES;
        }

        /** Returns whether more can be passed on. The end of the input is seen only once all before it has left. */
        private static boolean pass(Link from, Link to) throws IOException {
            while (to.flush()) {
                if (from.poll((in, offset, length) -> write(to, in, offset, length)) == 0) {
                    return true;
                }
            }
            return false;
        }
    }

    private static int write(Link to, ByteBuffer in, int offset, int length) {
        int written = 0;
        while (written < length) {
            int bytes = Math.min(length - written, to.maxFrameBytes());
            int at = to.claim(bytes);
            if (at == Link.FULL) {
                break;
            }
            to.sendBuffer().put(at, in, offset + written, bytes);
            to.commit(bytes);
            written += bytes;
        }
        return written;
    }

    /** The real provider, but for the way that its links take. */
    static Provider through(Address relay, Provider real) {
        return new TransportProvider() {
            @Override
            public String name() {
                return real.name();
            }

            @Override
            public void discover(Hints hints, Findings findings) {
                real.discover(hints, findings);
            }

            @Override
            protected Transport openTransport(Info info, Reactor reactor) {
                return new Detour(relay, new PsmTransport(PsmLab.setupWithShm(), reactor));
            }
        };
    }

    private record Detour(Address relay, Transport real) implements Transport {
        @Override
        public Address resolve(Address address) {
            return real.resolve(address);
        }

        @Override
        public Listener listen(Address address, Settings settings, Consumer<Link> accepted) throws IOException {
            return real.listen(address, settings, link -> accepted.accept(believing(link)));
        }

        @Override
        public Link dial(Address remote, Address local, Settings settings) throws IOException {
            Link link = real.dial(relay, local, settings);
            int at = link.claim(Integer.BYTES);
            link.sendBuffer().putInt(at, remote.port());
            link.commit(Integer.BYTES);
            return believing(link);
        }

        /** A link would name the relay as its peer. */
        private static Link believing(Link link) {
            return (Link) Proxy.newProxyInstance(
                    Link.class.getClassLoader(), new Class<?>[] {Link.class}, (proxy, method, arguments) -> {
                        try {
                            return method.getName().equals("peerAddress")
                                    ? arguments[0]
                                    : method.invoke(link, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
        }

        @Override
        public void close() {
            real.close();
        }
    }
}
