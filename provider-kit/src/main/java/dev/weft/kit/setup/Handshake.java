package dev.weft.kit.setup;

import dev.weft.Address;
import dev.weft.kit.link.Link;
import dev.weft.kit.wire.Codec;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Runs the stages of one side on a link, which it owns until it hands over a {@link Connection}. */
public abstract class Handshake {
    final Surroundings surroundings;
    final ArrayDeque<Stage> stages = new ArrayDeque<>();
    SetupChannel channel;
    String route;

    /** The ends of the first link, which name the peer even after a change of route. */
    Link.@Nullable TcpEnds tcpEnds;

    private final Link firstLink;

    private boolean driving;
    private boolean driveAgain;
    private boolean ended;

    Handshake(Surroundings surroundings, Link link) {
        this.surroundings = surroundings;
        route = surroundings.scheme();
        firstLink = link;
        channel = new SetupChannel(link, () -> {});
        stages.add(() -> {
            boolean connected = channel.isConnected();
            tcpEnds = connected ? link.tcpEnds() : null;
            return connected;
        });
    }

    /** Starts the stages. The owner may be called back before this returns. */
    public final void start() {
        channel.link().onReady(this::drive);
        drive();
    }

    abstract void onFailure(Exception cause);

    final int features() {
        return surroundings.localRoute() == null ? 0 : SetupMessage.LOCAL_ROUTE;
    }

    final void drive() {
        driveAgain = true;
        if (driving) {
            return;
        }
        driving = true;
        try {
            while (driveAgain && !ended) {
                driveAgain = false;
                for (Stage stage = stages.peek(); stage != null && stage.advance(); stage = stages.peek()) {
                    stages.remove(stage);
                    stage.close();
                }
            }
        } catch (IOException | RuntimeException e) {
            abandon();
            onFailure(e);
        } finally {
            driving = false;
        }
    }

    /** A peer is known by the IP address that it came from, so that one with several, or behind NAT, is still itself. */
    final Introduction decodeIntroduction(SetupMessage message) throws ProtocolException {
        String scheme = surroundings.scheme();
        return Introduction.decode(
                message.data(),
                claimed -> tcpEnds != null
                        ? Introduction.tcpSource(scheme, tcpEnds, surroundings.type(), claimed.port())
                        : firstLink.peerAddress(new Address(scheme, claimed.host(), claimed.port())));
    }

    /** Goes on over another link. */
    final void moveTo(SetupChannel other, String newRoute) {
        channel.link().close();
        channel = other;
        route = newRoute;
    }

    final Connection handOver(Codec codec, Introduction peer, long id) {
        end();
        return new Connection(channel.link(), codec, route, peer, id);
    }

    /** Closes the link, unless it was handed over. The owner hears nothing more. */
    public final void abandon() {
        if (!ended) {
            end();
            channel.link().close();
        }
    }

    private void end() {
        ended = true;
        stages.forEach(Stage::close);
        stages.clear();
    }
}
