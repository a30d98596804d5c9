package dev.weft.kit.setup;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.kit.link.Link;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.WeftCodec;
import java.io.IOException;
import java.net.ProtocolException;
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
    private @Nullable Introduction peer;

    /** The request's data, if the dialler is libfabric. */
    private byte @Nullable [] libfabricRequest;

    /** Takes over an accepted link. */
    public Answering(Surroundings surroundings, Link link, Owner owner) {
        super(surroundings, link);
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
        int common = request.features() & features();
        channel.send(SetupMessage.ofWeft(SetupMessage.ACCEPT, common, new byte[0]));
        if (request.wireVersion() != WeftCodec.VERSION) {
            throw new ProtocolException("a dialler speaks version " + request.wireVersion() + " of Weft's wire");
        }
        if ((common & SetupMessage.LOCAL_ROUTE) != 0) {
            stages.add(new RouteOffer(this));
        }
        stages.add(this::hearIntroduction);
        return true;
    }

    private void meetLibfabric(SetupMessage request) throws IOException {
        libfabricRequest = request.data();
        try {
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
        if (dialler.type() == surroundings.type()) {
            ask(dialler);
        } else {
            refuse(Refusal.of(
                    Refusal.Kind.INCOMPATIBLE,
                    "its endpoint type is " + surroundings.type() + ", and this one's is " + dialler.type()));
        }
        return true;
    }

    private void ask(Introduction dialler) {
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
