package dev.weft.cli.pingpong;

import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Threading;
import dev.weft.cli.Control;
import dev.weft.cli.Names;
import dev.weft.cli.Offers;
import dev.weft.cli.Tool;
import dev.weft.cli.ToolException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command. */
@Command(
        name = "fi_pingpong",
        sortOptions = false,
        description = "Bounces messages between a server and a client. Either may be libfabric's fi_pingpong. "
                + "Give both the same -e, -m, -I, -S and -c.")
public final class FiPingpong extends Tool {
    private static final int DEFAULT_PORT = 47592;

    /** The largest message of libfabric's udp, whose program leaves larger sizes out. */
    private static final int LIBFABRIC_DATAGRAM_BYTES = 1472;

    @Option(names = "-B", paramLabel = "PORT", description = "The own control port (server: 47592; client: any)")
    private int ownPort;

    @Option(names = "-P", paramLabel = "PORT", description = "The server's control port (default: 47592)")
    private int serverPort;

    @Option(names = "-p", paramLabel = "PROVIDER", description = "The provider; tcp and net mean sockets")
    private String provider = "";

    @Option(names = "-d", paramLabel = "DOMAIN", description = "The domain (default: that of the control connection)")
    private @Nullable String domain;

    @Option(names = "-f", paramLabel = "FABRIC", description = "The fabric")
    private @Nullable String fabric;

    @Option(names = "-s", paramLabel = "ADDRESS", description = "The local address; a server listens only there")
    private @Nullable String source;

    @Option(names = "-e", paramLabel = "TYPE", description = "The endpoint type: msg, rdm or dgram (default: dgram)")
    private String type = "dgram";

    @Option(names = "-m", paramLabel = "MODE", description = "The kind of message: msg or tagged (default: msg)")
    private String mode = "msg";

    @Option(names = "-I", paramLabel = "NUMBER", description = "Iterations for each size (default: 10)")
    private int iterations = 10;

    @Option(names = "-S", paramLabel = "SIZE", description = "One size, or all (default: 64, 256, 1k, 4k, 64k, 1m)")
    private String size = Plan.DEFAULT_SIZES;

    @Option(names = "-c", description = "Check the data")
    private boolean checked;

    @Option(names = "-6", description = "Use IPv6 for the control connection")
    private boolean prefersIpv6;

    @Option(names = "-v", description = "Say what is opened, and who the peer is")
    private boolean verbose;

    @Parameters(arity = "0..1", paramLabel = "SERVER", description = "The host to connect to; without it, serve")
    private @Nullable String server;

    public static void main(String[] arguments) {
        System.exit(new FiPingpong().parser().execute(arguments));
    }

    @Override
    public Integer call() {
        Plan plan = new Plan(
                Names.parse(
                        "endpoint type",
                        type,
                        EndpointType.values(),
                        value -> value.name().toLowerCase(Locale.ROOT)),
                Names.parse("transmit mode", mode, new Boolean[] {false, true}, tagged -> tagged ? "tagged" : "msg"),
                iterations,
                size,
                checked);
        Hints hints = hints(plan);
        // What cannot work is refused before anyone is kept waiting.
        Offers.matching(hints);
        InetAddress sourceIp = source == null ? null : resolve(source);
        try (Control control = openControl(sourceIp)) {
            Partner partner = new Partner(control, plan);
            InetAddress localIp = sourceIp != null ? sourceIp : control.localAddress();
            try (Setup setup = new Setup(hints, localIp, control, partner, this::debug)) {
                run(plan, control, partner, setup);
            }
        }
        return 0;
    }

    private void run(Plan plan, Control control, Partner partner, Setup setup) {
        try {
            Peer peer = server == null ? setup.asServer() : setup.asClient();
            debug("the peer is " + (partner.isWeft() ? "Weft" : "libfabric") + " at " + peer.address());
            int maxBytes = maxMessageBytes(peer.endpoint().domain().info(), partner);
            new Rally(plan, server != null, control, peer, plan.sizes(maxBytes))
                    .play(commandLine().getOut());
        } catch (ToolException | FabricException | IllegalArgumentException e) {
            if (partner.isWeft()) {
                control.sendFailure(e);
                throw e;
            }
            throw new ToolException(
                    e instanceof ToolException known ? known.status() : ToolException.FAILED,
                    e.getMessage() + "\nCheck that the other end has the same options: " + plan);
        }
    }

    private static int maxMessageBytes(Info info, Partner partner) {
        if (info.offer().type() != EndpointType.DGRAM || partner.isWeft()) {
            return info.offer().maxMessageBytes();
        }
        if (!info.offer().protocol().equals("FI_PROTO_UDP")) {
            throw new ToolException("libfabric's datagrams are UDP, and those of "
                    + info.provider().name() + " are not: give both ends -p tcp -e msg");
        }
        return LIBFABRIC_DATAGRAM_BYTES;
    }

    private Hints hints(Plan plan) {
        Hints hints = Hints.of(plan.type())
                .require(plan.tagged() ? Capability.TAGGED : Capability.MSG)
                // libfabric 1.17 calls its later tcp provider net.
                .provider(provider.equalsIgnoreCase("net") ? "sockets" : provider)
                .threading(Threading.DOMAIN)
                .progress(Progress.MANUAL);
        hints = Optional.ofNullable(domain).map(hints::domain).orElse(hints);
        return Optional.ofNullable(fabric).map(hints::fabric).orElse(hints);
    }

    private Control openControl(@Nullable InetAddress sourceIp) {
        if (server != null) {
            return Control.dial(
                    new InetSocketAddress(resolve(server), serverPort == 0 ? DEFAULT_PORT : serverPort), ownPort);
        }
        return Control.accept(
                new InetSocketAddress(sourceIp, ownPort == 0 ? DEFAULT_PORT : ownPort),
                bound -> debug("listening on " + Control.text(bound)));
    }

    private InetAddress resolve(String host) {
        try {
            InetAddress[] all = InetAddress.getAllByName(host);
            return Arrays.stream(all)
                    .filter(ip -> (ip instanceof Inet6Address) == prefersIpv6)
                    .findFirst()
                    .or(() -> prefersIpv6 ? Optional.empty() : Optional.of(all[0]))
                    .orElseThrow(() -> new ToolException(host + " has no IPv6 address"));
        } catch (UnknownHostException e) {
            throw new ToolException("cannot resolve the host (a port goes after -P)", e);
        }
    }

    private void debug(String text) {
        if (verbose) {
            commandLine().getErr().println("fi_pingpong: " + text);
        }
    }
}
