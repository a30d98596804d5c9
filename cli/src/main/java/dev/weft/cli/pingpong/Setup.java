package dev.weft.cli.pingpong;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.ConnectionRequest;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Fabric;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Peer;
import dev.weft.cli.Control;
import dev.weft.cli.Offers;
import dev.weft.cli.ToolException;
import dev.weft.cli.pingpong.Partner.Name;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens one end's endpoint and finds its peer, in the order that libfabric's program expects. */
final class Setup implements AutoCloseable {
    private final Hints hints;
    private final InetAddress localAddress;
    private final Control control;
    private final Partner partner;
    private final Consumer<String> debug;
    private @Nullable Fabric fabric;
    private @Nullable Endpoint accepted;

    /** The endpoint goes on the interface that has {@code localAddress}, if the hints allow it. */
    Setup(Hints hints, InetAddress localAddress, Control control, Partner partner, Consumer<String> debug) {
        this.hints = hints;
        this.localAddress = localAddress;
        this.control = control;
        this.partner = partner;
        this.debug = debug;
    }

    Peer asServer() {
        partner.announce();
        Info info = Offers.nearest(Offers.matching(hints), localAddress);
        String provider = info.provider().name();
        AddressFormat format = info.offer().device().addressFormat();
        Domain domain = open(info);
        EndpointOptions options = EndpointOptions.of(domain.openCompletionQueue());
        if (hints.type() != EndpointType.MSG) {
            Endpoint endpoint = domain.openEndpoint(options);
            partner.sendName(endpoint.address(), format);
            meetClient(provider, format, Control.IDLE);
            return endpoint.peers().insert(partner.takeName().address(provider));
        }
        EventQueue events = domain.openEventQueue();
        partner.sendName(domain.listen(events).address(), format);
        // libfabric's client says nothing until it is connected.
        Runnable accept = () -> {
            if (events.poll() instanceof ConnectionRequest request && accepted == null) {
                accepted = request.accept(options);
            }
        };
        meetClient(provider, format, accept);
        control.await(1, "the start of the test", accept);
        if (accepted == null) {
            throw Partner.differs("the peer went on without connecting");
        }
        return accepted.peer();
    }

    private void meetClient(String provider, AddressFormat format, Runnable meanwhile) {
        if (partner.recognise("its answer to this endpoint's name", meanwhile)) {
            control.sendText(provider);
            partner.sendOptions();
            partner.compareOptions();
        } else if (format == AddressFormat.NAME) {
            throw new ToolException("the peer is libfabric's fi_pingpong, which cannot reach Weft's " + provider);
        }
    }

    Peer asClient() {
        if (partner.recognise("the name of its endpoint", Control.IDLE)) {
            partner.answerMark();
            partner.sendOptions();
        }
        Name name = partner.takeName();
        List<Info> infos = Offers.matching(hints);
        String theirs = null;
        if (partner.isWeft()) {
            theirs = control.takeText("its provider");
            partner.compareOptions();
        }
        Info info = Offers.nearest(reaching(name, theirs, infos), localAddress);
        Address server = name.address(info.provider().name());
        Domain domain = open(info);
        EndpointOptions options = EndpointOptions.of(domain.openCompletionQueue());
        if (hints.type() == EndpointType.MSG) {
            return awaitConnection(domain.connect(options, server));
        }
        Endpoint endpoint = domain.openEndpoint(options);
        partner.sendName(endpoint.address(), name.format());
        return endpoint.peers().insert(server);
    }

    private static List<Info> reaching(Name name, @Nullable String provider, List<Info> infos) {
        List<Info> able = infos.stream()
                .filter(info -> info.offer().device().addressFormat() == name.format())
                .filter(info -> provider == null || info.provider().name().equals(provider))
                .toList();
        if (able.isEmpty()) {
            throw Partner.differs("no offer here can reach the server's " + name.format() + " endpoint"
                    + (provider == null ? "" : " on " + provider));
        }
        return able;
    }

    /** The library's own timeout ends the wait with an event. */
    private Peer awaitConnection(Endpoint endpoint) {
        Event event;
        while ((event = endpoint.events().poll()) == null) {
            if (control.peek() == Control.NOTHING && control.hasEnded()) {
                throw control.gone(null);
            }
            control.pause();
        }
        if (event instanceof Event.Connected) {
            return endpoint.peer();
        }
        throw new ToolException("cannot connect to " + endpoint.peer().address() + ": "
                + (event instanceof Event.PeerFailed failed ? failed.cause().getMessage() : "the peer refused"));
    }

    private Domain open(Info info) {
        debug.accept("using " + info.provider().name() + " " + info.offer());
        fabric = info.openFabric();
        return fabric.openDomain();
    }

    @Override
    public void close() {
        if (fabric != null) {
            fabric.close();
        }
    }
}
