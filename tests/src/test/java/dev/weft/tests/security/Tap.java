package dev.weft.tests.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.Address;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** A TCP relay on loopback that records what passes, and may change it. */
final class Tap implements AutoCloseable {
    final ByteArrayOutputStream fromDialler = new ByteArrayOutputStream();
    final ByteArrayOutputStream fromListener = new ByteArrayOutputStream();
    volatile UnaryOperator<byte[]> towardListener = UnaryOperator.identity();
    volatile UnaryOperator<byte[]> towardDialler = UnaryOperator.identity();

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    Tap() throws IOException {}

    Address address() {
        return new Address("sockets", server.getInetAddress().getHostAddress(), server.getLocalPort());
    }

    /** Starts to relay, and returns the address to dial. */
    Address forwardTo(Address target) {
        start(() -> {
            while (true) {
                relay(server.accept(), target);
            }
        });
        return address();
    }

    void relay(Socket dialler, Address target) throws IOException {
        Socket listener = new Socket(target.host(), target.port());
        start(() -> copy(dialler, listener, fromDialler, bytes -> towardListener.apply(bytes)));
        start(() -> copy(listener, dialler, fromListener, bytes -> towardDialler.apply(bytes)));
    }

    /** Both directions, a character for each byte. */
    String recording() {
        return fromDialler.toString(ISO_8859_1) + fromListener.toString(ISO_8859_1);
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // One of its sockets has been closed.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private static void copy(Socket from, Socket to, ByteArrayOutputStream record, UnaryOperator<byte[]> change)
            throws IOException {
        try (to) {
            byte[] buffer = new byte[1 << 16];
            for (int bytes; (bytes = from.getInputStream().read(buffer)) > 0; ) {
                record.write(buffer, 0, bytes);
                to.getOutputStream().write(change.apply(Arrays.copyOf(buffer, bytes)));
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
