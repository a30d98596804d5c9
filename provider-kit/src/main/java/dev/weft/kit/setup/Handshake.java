package dev.weft.kit.setup;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Protection;
import dev.weft.Settings;
import dev.weft.kit.link.Link;
import dev.weft.kit.tls.CertifiedNames;
import dev.weft.kit.tls.TlsLink;
import dev.weft.kit.wire.Codec;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Runs the stages of one side on a link, which it owns until it hands over a {@link Connection}. */
public abstract class Handshake {
    final Surroundings surroundings;
    final ArrayDeque<Stage> stages = new ArrayDeque<>();
    SetupChannel channel;
    String route;

    /** The ends of the first link, which name the peer even after a change of route. */
    Link.@Nullable TcpEnds tcpEnds;

    /** The hosts that the other end's certificate is for, once TLS is up. */
    @Nullable
    CertifiedNames certified;

    /** The host that the other end says it listens on, once it has introduced itself. */
    @Nullable
    String claimedHost;

    private final Link firstLink;
    private byte[] certificates = {};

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
        Protection protection = surroundings.protection();
        return (surroundings.localRoute() == null ? 0 : SetupMessage.LOCAL_ROUTE)
                | (protection.key() == null ? 0 : SetupMessage.SHARED_KEY)
                | (protection.tls() == null ? 0 : SetupMessage.TLS);
    }

    /** Why ends with these features cannot talk, in words that suit both; null if they can. */
    static @Nullable String mismatch(int dialler, int listener) {
        int differing = (dialler ^ listener) & (SetupMessage.TLS | SetupMessage.SHARED_KEY);
        if (differing == 0) {
            return null;
        }
        int feature = Integer.highestOneBit(differing);
        String what = feature == SetupMessage.TLS
                ? "TLS (Hints.tls)"
                : "a shared key (Hints.key or " + Settings.KEY_FILE + ")";
        return (dialler & feature) != 0
                ? "the dialler has " + what + ", and the listener has not"
                : "the listener has " + what + ", and the dialler has not";
    }

    /** Adds the stages that put TLS on the link. All that follows goes through it. */
    final void addEncryption(SSLContext context, boolean dialled) throws SSLException {
        TlsLink link = new TlsLink(channel.link(), context, dialled);
        channel = new SetupChannel(link, this::drive);
        stages.add(() -> {
            if (!channel.isConnected()) {
                return false;
            }
            certified = link.peerNames();
            certificates = link.certificates();
            return true;
        });
    }

    /** What ties a key's proof to this connection's TLS; empty without. */
    final byte[] channelBinding() {
        return certificates;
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
        } catch (SSLException e) {
            abandon(); // Unlike a broken link, it would only fail again.
            onFailure(new FabricException("TLS failed: " + e.getMessage(), e));
        } catch (IOException | RuntimeException e) {
            abandon();
            onFailure(e);
        } catch (InternalError | OutOfMemoryError e) {
            abandon(); // InternalError is how the JVM reports a mapped file that has shrunk.
            onFailure(new IOException(e));
        } finally {
            driving = false;
        }
    }

    /** A peer is known by the IP address that it came from, so that one with several, or behind NAT, is still itself. */
    final Introduction decodeIntroduction(SetupMessage message) throws ProtocolException {
        String scheme = surroundings.scheme();
        return Introduction.decode(message.data(), claimed -> {
            claimedHost = claimed.host();
            return tcpEnds != null
                    ? Introduction.tcpSource(scheme, tcpEnds, surroundings.type(), claimed.port())
                    : firstLink.peerAddress(new Address(scheme, claimed.host(), claimed.port()));
        });
    }

    /** Goes on over another link. */
    final void moveTo(SetupChannel other, String newRoute) {
        channel.link().close();
        channel = other;
        route = newRoute;
    }

    final Connection handOver(Codec codec, Introduction peer, long id) {
        end();
        return new Connection(channel.link(), codec, route, peer, id, certified);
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
