package dev.weft.cli.bench;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabric;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Progress;
import dev.weft.Threading;
import dev.weft.cli.Control;
import dev.weft.cli.Conversation;
import dev.weft.cli.Names;
import dev.weft.cli.Offers;
import dev.weft.cli.ToolException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * What a client asks a server to open. On the control connection the client sends it, the server answers with an empty
 * text or the reason why it cannot, and each then sends the address of its endpoint.
 *
 * @param provider the provider of the endpoints
 * @param allowed the providers that may carry the traffic, as {@link Hints#provider} reads them
 * @param needs the capabilities that the tests need
 * @param defaults whether to use the thread-safe mode with automatic progress
 */
record Meeting(String provider, String allowed, List<Capability> needs, boolean defaults) {
    private static final String GREETING = "fi_bench " + Fabrics.version();

    /** Checks that the other end is the same program. */
    static void greet(Control control) {
        control.sendText(GREETING);
        String theirs = control.takeText("the greeting of fi_bench");
        if (!theirs.equals(GREETING)) {
            throw new ToolException("the peer is '" + theirs + "', and this is '" + GREETING + "'");
        }
    }

    static Hints hints(String allowed, List<Capability> needs) {
        return Hints.of(EndpointType.RDM)
                .provider(allowed)
                .require(Capability.TAGGED)
                .require(needs.toArray(Capability[]::new));
    }

    static Hints inMode(Hints hints, boolean defaults) {
        return defaults ? hints : hints.threading(Threading.DOMAIN).progress(Progress.MANUAL);
    }

    void send(Control control) {
        List.of(
                        provider,
                        allowed,
                        needs.stream().map(Capability::name).collect(Collectors.joining(",")),
                        Boolean.toString(defaults))
                .forEach(control::sendText);
    }

    /** Reads the rest of a meeting whose first text was the provider. */
    static Meeting take(String provider, Control control) {
        String what = "the rest of its request";
        return new Meeting(
                provider,
                control.takeText(what),
                Names.split(control.takeText(what)).stream()
                        .map(Capability::valueOf)
                        .toList(),
                Boolean.parseBoolean(control.takeText(what)));
    }

    /** This side's offer. */
    Info offer(Control control) {
        List<Info> infos = Offers.matching(inMode(hints(allowed, needs), defaults)).stream()
                .filter(info -> info.provider().name().equals(provider))
                .toList();
        if (infos.isEmpty()) {
            throw new ToolException(ToolException.NO_MATCH, provider + " has no offer: fi_info --explain says why");
        }
        return Offers.nearest(infos, control.localAddress());
    }

    /** Opens an endpoint, trades addresses, and runs one side of the tests on the n-th CPU. */
    static void hold(Info info, Control control, int nthCpu, Consumer<String> notes, Consumer<Conversation> side) {
        try (Fabric fabric = info.openFabric()) {
            try {
                Domain domain = fabric.openDomain();
                Endpoint endpoint = domain.openEndpoint(domain.openCompletionQueue());
                control.sendText(endpoint.address().toString());
                Address theirs = Address.parse(control.takeText("its address"));
                Conversation talk = new Conversation(endpoint.peers().insert(theirs), true, control);
                Pin.run(nthCpu, 2, notes, () -> {
                    side.accept(talk);
                    endpoint.flush();
                });
            } catch (RuntimeException e) {
                // Before the endpoint closes, or the peer would see only that.
                control.sendFailure(e);
                throw e;
            }
        }
    }
}
