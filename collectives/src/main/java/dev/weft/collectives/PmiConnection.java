package dev.weft.collectives;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.Address;
import dev.weft.FabricException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;

/** The socket to a launcher, on which each message is a line of {@code key=value} words. */
final class PmiConnection {
    private static final int MAX_LINE_BYTES = 64 << 10;

    /** One line from the launcher. */
    record Reply(String line, Map<String, String> words) {
        String text(String key) {
            String value = words.get(key);
            if (value == null) {
                throw new FabricException("the launcher's answer has no " + key + ": " + line);
            }
            return value;
        }
    }

    private final ReadableByteChannel in;
    private final WritableByteChannel out;
    private final ByteBuffer unread = ByteBuffer.allocate(4096).limit(0);

    private PmiConnection(ReadableByteChannel in, WritableByteChannel out) {
        this.in = in;
        this.out = out;
    }

    static PmiConnection dial(String hostAndPort) {
        try {
            SocketChannel socket =
                    SocketChannel.open(Address.parse("pmi://" + hostAndPort).toSocketAddress());
            return new PmiConnection(socket, socket);
        } catch (IOException | IllegalArgumentException | FabricException e) {
            throw new FabricException(
                    "cannot reach the launcher at PMI_PORT=" + hostAndPort + ": " + e.getMessage(), e);
        }
    }

    static PmiConnection inherit(int number) {
        try {
            // A process that a rank started has the variable, but under that number one of its own files, or none.
            Path open = Path.of("/dev/fd", Integer.toString(number));
            if (!Files.exists(open)
                    || !Files.readAttributes(open, BasicFileAttributes.class).isOther()) {
                throw new IOException("it is not an open socket; a wrapper between the launcher and Java must keep it");
            }
            FileDescriptor descriptor = descriptor(number);
            return new PmiConnection(
                    new FileInputStream(descriptor).getChannel(), new FileOutputStream(descriptor).getChannel());
        } catch (IOException | ReflectiveOperationException e) {
            throw new FabricException("cannot reach the launcher at PMI_FD=" + number + ": " + e.getMessage(), e);
        }
    }

    /**
     * Java has no public way to use an inherited descriptor, and Linux cannot reopen a socket by its path. This one needs
     * no JVM flag and prints no warning. The factory is named as text, since javac always warns about its package.
     */
    private static FileDescriptor descriptor(int number) throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> constructor =
                (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(
                                factory.getMethod("getReflectionFactory").invoke(null),
                                FileDescriptor.class,
                                FileDescriptor.class.getDeclaredConstructor(int.class));
        return (FileDescriptor) constructor.newInstance(number);
    }

    /** Sends a command, and reads the answer of this name. */
    Reply ask(String command, String answer) throws InterruptedException {
        try {
            for (ByteBuffer line = US_ASCII.encode("cmd=" + command + "\n"); line.hasRemaining(); ) {
                out.write(line);
            }
        } catch (IOException e) {
            throw lost(e);
        }
        return read(answer);
    }

    Reply read(String answer) throws InterruptedException {
        String line = readLine();
        Map<String, String> words = new HashMap<>();
        for (String word : line.strip().split("\\s+", -1)) {
            String[] parts = word.split("=", 2);
            words.put(parts[0], parts.length > 1 ? parts[1] : "");
        }
        if (!answer.equals(words.get("cmd")) || !words.getOrDefault("rc", "0").equals("0")) {
            throw new FabricException("the launcher did not answer with a successful " + answer + ", but: " + line);
        }
        return new Reply(line, words);
    }

    private String readLine() throws InterruptedException {
        StringBuilder line = new StringBuilder();
        try {
            while (line.length() < MAX_LINE_BYTES) {
                if (unread.hasRemaining()) {
                    char next = (char) (unread.get() & 0xff);
                    if (next == '\n') {
                        return line.toString();
                    }
                    line.append(next);
                } else if (in.read(unread.clear()) < 0) {
                    throw new IOException("it closed the connection");
                } else if (!unread.flip().hasRemaining()) {
                    Thread.sleep(1); // The launcher made the descriptor non-blocking.
                }
            }
            throw new IOException("it sent a line of more than " + MAX_LINE_BYTES + " bytes");
        } catch (IOException e) {
            unread.limit(0);
            throw lost(e);
        }
    }

    private static FabricException lost(IOException cause) throws InterruptedException {
        if (cause instanceof ClosedByInterruptException && Thread.interrupted()) {
            throw new InterruptedException();
        }
        return new FabricException("cannot talk to the launcher: " + cause.getMessage(), cause);
    }

    /** Both channels are one socket. */
    void close() {
        try {
            in.close();
        } catch (IOException e) {
            // Nothing more was to be said on it.
        }
    }
}
