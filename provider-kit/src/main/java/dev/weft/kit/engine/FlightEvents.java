package dev.weft.kit.engine;

import dev.weft.Address;
import dev.weft.Statistics.Traffic;
import dev.weft.kit.setup.Connection;
import dev.weft.kit.wire.WeftCodec;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The events for the JDK's Flight Recorder. Their classes are not loaded until a recording has been started. */
final class FlightEvents {
    private FlightEvents() {}

    /** A raw endpoint has no connection of the engine's. */
    static void connected(RemotePeer peer, @Nullable Connection connection) {
        if (FlightRecorder.isInitialized()) {
            Connected event = new Connected();
            event.route = connection == null ? peer.core.services.scheme : connection.route();
            event.libfabric = connection != null && connection.codec() != WeftCodec.INSTANCE;
            event.sharedKey = peer.core.services.protection.key() != null;
            event.tls = connection != null && connection.certified() != null;
            event.commit(peer.core.address, peer.toString());
        }
    }

    static void ended(RemotePeer peer, Ending why, Traffic traffic) {
        if (FlightRecorder.isInitialized()) {
            Ended event = why.isOrderly() ? new Disconnected() : new PeerFailed();
            event.status = why.status().name();
            event.reason = Reasons.of(why.cause());
            event.bytesSent = traffic.bytesSent();
            event.bytesReceived = traffic.bytesReceived();
            event.commit(peer.core.address, peer.toString());
        }
    }

    static void refused(Address listener, String source, String reason) {
        if (FlightRecorder.isInitialized()) {
            Refused event = new Refused();
            event.reason = reason;
            event.commit(listener, source);
        }
    }

    @Category("Weft")
    @StackTrace(false)
    abstract static class OfConnection extends Event {
        @Label("Endpoint")
        String endpoint = "";

        @Label("Peer")
        String peer = "";

        final void commit(Address local, String remote) {
            endpoint = local.toString();
            peer = remote;
            commit();
        }
    }

    @Name("dev.weft.Connected")
    @Label("Connected")
    static final class Connected extends OfConnection {
        @Label("Route")
        String route = "";

        @Label("Peer Is libfabric")
        boolean libfabric;

        @Label("Shared Key")
        boolean sharedKey;

        @Label("TLS")
        boolean tls;
    }

    abstract static class Ended extends OfConnection {
        @Label("Status")
        String status = "";

        @Label("Reason")
        String reason = "";

        @Label("Bytes Sent")
        @DataAmount
        long bytesSent;

        @Label("Bytes Received")
        @DataAmount
        long bytesReceived;
    }

    @Name("dev.weft.Disconnected")
    @Label("Disconnected")
    @Description("One of the two ends closed a connection")
    static final class Disconnected extends Ended {}

    @Name("dev.weft.PeerFailed")
    @Label("Peer Failed")
    @Description("A connection broke, was refused or could not be made")
    static final class PeerFailed extends Ended {}

    @Name("dev.weft.Refused")
    @Label("Refused")
    @Description("A listener dropped a connection during set-up")
    static final class Refused extends OfConnection {
        @Label("Reason")
        String reason = "";
    }
}
