package dev.weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Address;
import dev.weft.Settings;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The TCP connection on which two processes meet, and by which each learns that the other has failed. No wait on it
 * lasts longer than {@link Settings#PEER_TIMEOUT}. For one thread.
 */
public final class Control implements AutoCloseable {
    /** What {@link #peek()} gives when no byte waits. */
    public static final int NOTHING = -1;

    /** For a wait during which there is nothing else to do. */
    public static final Runnable IDLE = () -> {};

    /** Starts a report of failure, whose text runs to the end of the stream. No other item starts with it. */
    private static final int FAILURE = 0xff;

    private static final int MAX_TEXT_CHARS = 4000;
    private static final Duration SERVER_START_TIME = Duration.ofSeconds(3);

    private final Duration timeout = Settings.NONE.get(Settings.PEER_TIMEOUT);
    private final SocketChannel channel;
    private final Selector selector;
    private final ByteBuffer input = ByteBuffer.allocate(1 << 16).flip();
    private boolean ended;
    private boolean hasSentFailure;

    private Control(SocketChannel channel) throws IOException {
        this.channel = channel;
        selector = Selector.open();
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
                .configureBlocking(false)
                .register(selector, SelectionKey.OP_READ);
    }

    /** Connects to a server, which is given a moment to start. A local port of 0 means any. */
    public static Control dial(InetSocketAddress server, int localPort) {
        long giveUpNs = System.nanoTime() + SERVER_START_TIME.toNanos();
        while (true) {
            try {
                return dialOnce(server, localPort);
            } catch (IOException e) {
                if (!(e instanceof ConnectException) || System.nanoTime() - giveUpNs > 0) {
                    throw new ToolException("cannot connect to " + text(server), e);
                }
                LockSupport.parkNanos(50_000_000);
            }
        }
    }

    private static Control dialOnce(InetSocketAddress server, int localPort) throws IOException {
        long timeoutMs = Settings.NONE.get(Settings.PEER_TIMEOUT).toMillis();
        SocketChannel channel = SocketChannel.open();
        try {
            channel.socket().setOOBInline(true);
            if (localPort != 0) {
                channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(new InetSocketAddress(localPort));
            }
            channel.socket().connect(server, (int) Math.min(timeoutMs, Integer.MAX_VALUE));
            return new Control(channel);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Told of the stages of a wait for a client. */
    public interface Listening {
        /** The port is open. */
        void started(InetSocketAddress bound);

        /** No client has come yet. It is called a few times a second, and may end the wait by throwing. */
        default void stillWaiting() {}
    }

    /** Waits for one client. */
    public static Control accept(InetSocketAddress address, Listening listening) {
        try (ServerSocketChannel server = ServerSocketChannel.open();
                Selector selector = Selector.open()) {
            server.bind(address).configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            listening.started((InetSocketAddress) server.getLocalAddress());
            SocketChannel client;
            while ((client = server.accept()) == null) {
                listening.stillWaiting();
                selector.select(key -> {}, 100);
            }
            return new Control(client);
        } catch (IOException e) {
            throw new ToolException("cannot listen on " + text(address), e);
        }
    }

    /** As {@code host:port}. */
    public static String text(InetSocketAddress socket) {
        return Address.of("tcp", socket).toString().substring("tcp://".length());
    }

    public InetAddress localAddress() {
        return channel.socket().getLocalAddress();
    }

    /** How long the peer may be silent. */
    public Duration timeout() {
        return timeout;
    }

    /** Sends a small item in one write. A loss shows at the next wait, which first reads what the peer had to say. */
    public void send(byte[] item) {
        try {
            channel.write(ByteBuffer.wrap(item));
        } catch (IOException e) {
            ended = true;
        }
    }

    /** Sends a byte as TCP urgent data. A {@link #dial dialler} reads it in line; other programs never see it. */
    public void sendUrgent(int value) {
        try {
            channel.socket().sendUrgentData(value);
        } catch (IOException e) {
            ended = true;
        }
    }

    public void sendText(String text) {
        byte[] bytes = clipped(text);
        send(ByteBuffer.allocate(Short.BYTES + bytes.length)
                .putShort((short) bytes.length)
                .put(bytes)
                .array());
    }

    /** Tells a Weft peer why this side is giving up, unless it has been told. */
    public void sendFailure(RuntimeException failure) {
        if (hasSentFailure) {
            return;
        }
        hasSentFailure = true;
        byte[] bytes = clipped(String.valueOf(failure.getMessage()));
        send(ByteBuffer.allocate(1 + bytes.length)
                .put((byte) FAILURE)
                .put(bytes)
                .array());
    }

    /**
     * The next byte, which stays unread, or {@link #NOTHING}. It does not wait.
     *
     * @throws ToolException if the peer has reported a failure
     */
    public int peek() {
        try {
            ended |= channel.read(input.compact()) < 0;
        } catch (IOException e) {
            ended = true;
        }
        int next = input.flip().hasRemaining() ? Byte.toUnsignedInt(input.get(0)) : NOTHING;
        if (next == FAILURE) {
            throw new ToolException("the peer failed: " + printable(input.slice(1, input.remaining() - 1)));
        }
        return next;
    }

    /** Whether the last {@link #peek()} saw a byte that is still unread. It makes no system call. */
    public boolean hasUnread() {
        return input.hasRemaining();
    }

    /** Whether the peer had closed the connection at the last {@link #peek()}. */
    public boolean hasEnded() {
        return ended;
    }

    /** Waits until this many bytes can be read, and runs {@code meanwhile} about once a millisecond. */
    public void await(int count, String what, Runnable meanwhile) {
        long startNs = System.nanoTime();
        while (peek() == NOTHING || input.remaining() < count) {
            meanwhile.run();
            if (ended) {
                throw gone(what);
            }
            if (System.nanoTime() - startNs > timeout.toNanos()) {
                throw silent(what);
            }
            pause();
        }
    }

    /** Sleeps for a millisecond, or until a byte arrives. */
    public void pause() {
        try {
            selector.select(key -> {}, 1);
        } catch (IOException e) {
            throw new ToolException("cannot wait for the peer", e);
        }
    }

    public byte[] take(int count, String what, Runnable meanwhile) {
        byte[] item = new byte[count];
        if (count > 0) {
            await(count, what, meanwhile);
            input.get(item);
        }
        return item;
    }

    public String takeText(String what) {
        int length = ByteBuffer.wrap(take(Short.BYTES, what, IDLE)).getChar();
        return printable(ByteBuffer.wrap(take(length, what, IDLE)));
    }

    /** The failure to throw when the peer closed the connection. */
    public ToolException gone(@Nullable String awaited) {
        return new ToolException("the peer has gone: it closed the control connection"
                + (awaited == null ? "" : " before it sent " + awaited));
    }

    /** The failure to throw when {@link #timeout()} has passed. */
    public ToolException silent(String awaited) {
        return new ToolException("the peer is silent: waited " + timeout.toMillis() + " ms (" + Settings.PEER_TIMEOUT
                + ") for " + awaited);
    }

    @Override
    public void close() {
        try (selector) {
            channel.close();
        } catch (IOException e) {
            throw new ToolException("cannot close the control connection", e);
        }
    }

    private static byte[] clipped(String text) {
        return text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS)).getBytes(UTF_8);
    }

    /** A peer's words must not drive the terminal. */
    private static String printable(ByteBuffer bytes) {
        return UTF_8.decode(bytes).toString().replaceAll("[\\p{Cc}&&[^\n]]", " ");
    }
}
