package dev.weft.kit.link;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Linux knows of the TCP connections that hold unacknowledged bytes. Keep-alive does not cover those, and Java can
 * neither set {@code TCP_USER_TIMEOUT} nor ask one socket. On other systems the table is empty.
 */
final class TcpTable {
    /** How a connection's output stands. */
    enum Output {
        ACKNOWLEDGED,
        /** In flight, or held back by a peer whose host answers. */
        WAITING,
        UNANSWERED
    }

    /** Reading takes milliseconds, however few connections there are, so all links share one reading for this long. */
    private static final long MAX_AGE_NS = TimeUnit.SECONDS.toNanos(1);

    /** One probe of a closed window may just be lost, and the next may be minutes away. */
    private static final int UNANSWERED_PROBES = 2;

    private static final List<Path> FILES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));

    /** The ends, the state, the send and receive queues, the timer, the retransmissions, the user and the probes. */
    private static final Pattern ROW = Pattern.compile(
            " *\\d+: (\\w+):(\\w+) (\\w+):(\\w+) \\w+ (?!0+:)\\w+:\\w+ \\w+:\\w+ (?<resent>\\w+) +\\d+ +(?<probes>\\d+) ");

    private final Map<Link.TcpEnds, Output> outputs = new HashMap<>();
    private long readNs = System.nanoTime() - MAX_AGE_NS;

    /** The state of a connection that last wrote before the given time. */
    Output of(Link.TcpEnds ends, long writtenNs) {
        if (System.nanoTime() - readNs >= MAX_AGE_NS) {
            readNs = System.nanoTime();
            outputs.clear();
            FILES.forEach(this::read);
        }
        return outputs.getOrDefault(ends, readNs - writtenNs >= 0 ? Output.ACKNOWLEDGED : Output.WAITING);
    }

    private void read(Path file) {
        try (Stream<String> rows = Files.lines(file, StandardCharsets.ISO_8859_1)) {
            Matcher row = ROW.matcher("");
            for (String line : (Iterable<String>) rows::iterator) {
                if (row.reset(line).lookingAt()) {
                    boolean unanswered = HexFormat.fromHexDigits(row.group("resent")) != 0
                            || Integer.parseInt(row.group("probes")) >= UNANSWERED_PROBES;
                    outputs.put(
                            new Link.TcpEnds(end(row, 1), end(row, 3)),
                            unanswered ? Output.UNANSWERED : Output.WAITING);
                }
            }
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            // There is no such table here, and the kernel's own timeout judges.
        }
    }

    /** An address is printed as 32-bit words in the processor's byte order. */
    private static InetSocketAddress end(Matcher row, int group) throws UnknownHostException {
        ByteBuffer printed = ByteBuffer.wrap(HexFormat.of().parseHex(row.group(group)));
        ByteBuffer address = ByteBuffer.allocate(printed.capacity()).order(ByteOrder.nativeOrder());
        address.asIntBuffer().put(printed.asIntBuffer());
        return new InetSocketAddress(
                InetAddress.getByAddress(address.array()), HexFormat.fromHexDigits(row.group(group + 1)));
    }
}
