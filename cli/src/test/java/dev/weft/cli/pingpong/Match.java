package dev.weft.cli.pingpong;

import dev.weft.cli.Program;
import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A server and a client on loopback, each of which is Weft's program or libfabric's. */
public final class Match implements AutoCloseable {
    private static final Path LIBFABRIC = Path.of("/usr/bin/fi_pingpong");

    final Program server;
    final Program client;

    enum End {
        WEFT,
        LIBFABRIC
    }

    Match(End serverEnd, String serverOptions, End clientEnd, String clientOptions, Map<String, String> environment)
            throws IOException {
        if (serverEnd == End.LIBFABRIC || clientEnd == End.LIBFABRIC) {
            requireLibfabric();
        }
        int port = freePort();
        String loopback = serverEnd == End.WEFT ? " -s 127.0.0.1" : "";
        server = start(serverEnd, serverOptions + loopback + " -B " + port, environment);
        try {
            // libfabric's server opens its port before anything else, and Weft's client waits for that.
            if (serverEnd == End.WEFT) {
                server.awaitOutput("listening on");
            }
            client = start(clientEnd, clientOptions + " -P " + port + " 127.0.0.1", environment);
        } catch (IOException | AssertionError e) {
            server.close();
            throw e;
        }
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** The columns of a table that do not depend on time. */
    static List<String> counts(String table) {
        return table.lines()
                .map(line -> String.join(" ", Program.words(line).subList(0, 4)))
                .toList();
    }

    private static void requireLibfabric() {
        Prerequisites.require(Files.isExecutable(LIBFABRIC), LIBFABRIC + " is missing: install libfabric-bin");
    }

    private static Program start(End end, String options, Map<String, String> environment) throws IOException {
        if (end == End.WEFT) {
            return Program.tool(FiPingpong.class, environment, "-v " + options);
        }
        // libfabric 1.17 has no -s and its tcp ignores -d, so only these variables keep it on loopback.
        Map<String, String> onLoopback = new HashMap<>(environment);
        List.of("TCP", "NET", "UDP").forEach(provider -> onLoopback.put("FI_" + provider + "_IFACE", "lo"));
        return new Program(onLoopback, Program.words(LIBFABRIC + " " + options));
    }

    @Override
    public void close() throws IOException {
        try (server) {
            client.close();
        }
    }
}
