package dev.weft.kit.setup;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Protection;
import dev.weft.kit.link.Link;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.WeftCodec;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.Optional;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** The listener's side of set-up. It ends by asking its owner, who accepts or refuses, at once or later. */
public final class Answering extends Handshake {
    /** Decides on requests. */
    public interface Owner {
        /** The dialler has introduced itself, and waits. */
        void onRequest(Answering request, Introduction peer);

        /** The link broke, or the other end made no sense. */
        void onFailed(Answering request, Exception cause);
    }

    private final Owner owner;
    private final OwnAddresses own;
    private @Nullable Introduction peer;

    /** The request's data, if the dialler is libfabric. */
    private byte @Nullable [] libfabricRequest;

    /** Takes over an accepted link. */
    public Answering(Surroundings surroundings, Link link, OwnAddresses own, Owner owner) {
        super(surroundings, link);
        this.own = own;
        this.owner = owner;
        stages.add(this::recognise);
    }

    private boolean recognise() throws IOException {
        SetupMessage request = channel.receive();
        if (request == null) {
            return false;
        }
        if (!request.expect(SetupMessage.REQUEST).isFromWeft()) {
            meetLibfabric(request);
            return true;
        }
        int features = features() & (request.features() | ~SetupMessage.LOCAL_ROUTE);
        channel.send(SetupMessage.ofWeft(SetupMessage.ACCEPT, features, new byte[0]));
        if (request.wireVersion() != WeftCodec.VERSION) {
            throw new ProtocolException("a dialler speaks version " + request.wireVersion() + " of Weft's wire");
        }
        String mismatch = mismatch(request.features(), features);
        if (mismatch != null) {
            throw new FabricException(mismatch);
        }
        Protection protection = surroundings.protection();
        if (protection.tls() != null) {
            addEncryption(protection.tls(), false);
            stages.add(this::confirmEncryption);
        }
        if (protection.key() != null) {
            stages.add(new KeyChallenge(this, protection.key(), own));
        }
        if ((features & SetupMessage.LOCAL_ROUTE) != 0) {
            stages.add(new RouteOffer(this));
        }
        stages.add(this::hearIntroduction);
        return true;
    }

    // In TLS 1.3 the dialler is done before its certificate has been judged.
    private boolean confirmEncryption() throws IOException {
        channel.send(SetupMessage.ofWeft(SetupMessage.ENCRYPTED, 0, new byte[0]));
        return true;
    }

    /** Tells the dialler why it will never be admitted, and returns the same for the owner. */
    public FabricException turnAway(String reason) {
        refuse(Refusal.of(Refusal.Kind.INCOMPATIBLE, reason));
        return new FabricException(reason);
    }

    /** Why the dialler's certificate is not for each of these hosts; empty if it is, or without TLS. */
    public Optional<String> objectionTo(List<String> hosts) {
        return certified == null ? Optional.empty() : certified.objectionTo(hosts);
    }

    /** The IP address that a TCP link came from, for logs. */
    public Optional<String> sourceIp() {
        return Optional.ofNullable(tcpEnds)
                .map(ends -> ends.remote().getAddress().getHostAddress());
    }

    /** The far end of a TCP link whose dialler listens on another IP address than it comes from, as behind NAT. */
    public Optional<Address> translatedSource() {
        return Optional.ofNullable(tcpEnds)
                .map(ends -> Address.of(surroundings.scheme(), ends.remote()))
                .filter(source -> claimedHost != null && !claimedHost.equals(source.host()));
    }

    private void meetLibfabric(SetupMessage request) throws IOException {
        libfabricRequest = request.data();
        try {
            if (surroundings.protection().isOn()) {
                throw new FabricException("the dialler is " + LibfabricSetup.UNPROTECTED);
            }
            Address source = LibfabricSetup.source(request, surroundings, tcpEnds);
            ask(LibfabricSetup.introduction(request, surroundings.type(), source, tcpEnds));
        } catch (FabricException e) {
            refuse(Refusal.of(Refusal.Kind.INCOMPATIBLE, ""));
            throw e;
        }
    }

    private boolean hearIntroduction() throws IOException {
        SetupMessage hello = channel.receive();
        if (hello == null) {
            return false;
        }
        Introduction dialler = decodeIntroduction(hello.expect(SetupMessage.HELLO));
        // Reading on meets the link's end if the dialler has given up, and such a request must replace nothing.
        if (channel.receive() != null) {
            throw new ProtocolException("the dialler went on without an answer");
        }
        if (dialler.type() == surroundings.type()) {
            ask(dialler);
        } else {
            refuse(Refusal.of(
                    Refusal.Kind.INCOMPATIBLE,
                    "its endpoint type is " + surroundings.type() + ", and this one's is " + dialler.type()));
        }
        return true;
    }

    private void ask(Introduction dialler) throws ProtocolException {
        channel.expectSilence();
        peer = dialler;
        channel.link().arm(false);
        owner.onRequest(this, dialler);
    }

    /** Whether the dialler is libfabric. */
    public boolean isFromLibfabric() {
        return libfabricRequest != null;
    }

    /** Whether, when both ends dial at once, the listener's own attempt is the one to keep. Both ends come to agree. */
    public boolean losesTo(Introduction self) {
        Introduction dialler = requireNonNull(peer);
        return isFromLibfabric()
                ? LibfabricSetup.isHigher(
                        requireNonNull(tcpEnds),
                        self.address().port(),
                        dialler.address().port())
                : self.incarnation() > dialler.incarnation();
    }

    /** Accepts. If the dialler has gone, the link says so at its first poll. */
    public Connection accept(Introduction self) {
        Introduction dialler = requireNonNull(peer);
        Codec codec = WeftCodec.INSTANCE;
        if (libfabricRequest == null) {
            CloseHelper.quietClose(() -> channel.send(SetupMessage.ofWeft(SetupMessage.WELCOME, 0, self.encode())));
        } else {
            byte[] data = LibfabricSetup.acceptData(self, libfabricRequest);
            CloseHelper.quietClose(() -> channel.send(SetupMessage.ofLibfabric(SetupMessage.ACCEPT, data)));
            codec = LibfabricSetup.codec(self.type(), data);
        }
        channel.link().arm(true);
        return handOver(codec, dialler, dialler.connectionId());
    }

    /** Refuses, and closes the link. */
    public void refuse(Refusal refusal) {
        byte[] request = libfabricRequest;
        CloseHelper.quietClose(() -> channel.send(
                request == null
                        ? SetupMessage.ofWeft(SetupMessage.REFUSAL, 0, refusal.encode())
                        : SetupMessage.ofLibfabric(
                                SetupMessage.REJECT,
                                LibfabricSetup.rejectData(surroundings.type(), refusal, request))));
        abandon();
    }

    /** Refuses a request that awaits its decision, and just drops one that has not come so far. */
    public void dismiss(Refusal refusal) {
        if (peer != null) {
            refuse(refusal);
        }
        abandon();
    }

    @Override
    void onFailure(Exception cause) {
        owner.onFailed(this, cause);
    }
}
