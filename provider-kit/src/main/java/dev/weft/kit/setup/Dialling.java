package dev.weft.kit.setup;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Protection;
import dev.weft.kit.link.Link;
import dev.weft.kit.wire.WeftCodec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The dialler's side of set-up. Its first message is one that libfabric understands too; the answer tells which it met. */
public final class Dialling extends Handshake {
    /** Hears the outcome, once. */
    public interface Owner {
        /** The listener accepted. */
        void onConnected(Connection connection);

        /** The listener refused. */
        void onRefused(Refusal refusal);

        /** The link broke, or the other end made no sense. */
        void onFailed(Exception cause);
    }

    final long dialledNs = System.nanoTime();
    private final Introduction self;
    private final Address remote;
    private final List<String> hosts;
    private final Owner owner;
    private boolean requested;
    private boolean introduced;

    /**
     * Takes over a link that may still be connecting.
     *
     * @param hosts the names that the listener's certificate must be for, under TLS
     */
    public Dialling(
            Surroundings surroundings, Link link, Introduction self, Address remote, List<String> hosts, Owner owner) {
        super(surroundings, link);
        this.self = self;
        this.remote = remote;
        this.hosts = hosts;
        this.owner = owner;
        stages.add(this::request);
        stages.add(this::recognise);
    }

    /** Whether the listener may already have decided on this attempt. libfabric decides at the first message. */
    public boolean mayBeAccepted(boolean byLibfabric) {
        return byLibfabric ? requested : introduced;
    }

    private boolean request() throws IOException {
        // That data is for libfabric. It would show a MSG endpoint's connection data to whoever listens there.
        byte[] data = surroundings.protection().isOn() ? new byte[0] : LibfabricSetup.requestData(self);
        channel.send(SetupMessage.ofWeft(SetupMessage.REQUEST, features(), data));
        requested = true;
        return true;
    }

    private boolean recognise() throws IOException {
        SetupMessage answer = channel.receive();
        if (answer == null) {
            return false;
        }
        if (!answer.isFromWeft()) {
            meetLibfabric(answer);
        } else if (answer.wireVersion() != WeftCodec.VERSION) {
            incompatible("it speaks version " + answer.wireVersion()
                    + " of Weft's wire, and this release speaks version " + WeftCodec.VERSION);
        } else {
            meetWeft(answer.expect(SetupMessage.ACCEPT).features());
        }
        return true;
    }

    private void meetWeft(int listenerFeatures) throws IOException {
        String mismatch = mismatch(features(), listenerFeatures);
        if (mismatch != null) {
            incompatible(mismatch);
            return;
        }
        Protection protection = surroundings.protection();
        if (protection.tls() != null) {
            addEncryption(protection.tls(), true);
            stages.add(this::verifyListener);
        }
        if (protection.key() != null) {
            stages.add(new KeyResponse(this, protection.key(), remote));
        }
        if ((listenerFeatures & features() & SetupMessage.LOCAL_ROUTE) != 0) {
            stages.add(new RouteChoice(this));
        }
        stages.add(this::introduce);
        stages.add(this::hearVerdict);
    }

    private boolean verifyListener() throws IOException {
        SetupMessage confirmation = channel.receive();
        if (confirmation == null) {
            return false;
        }
        confirmation.expect(SetupMessage.ENCRYPTED);
        Optional<String> objection = requireNonNull(certified).objectionTo(hosts);
        if (objection.isPresent()) {
            throw new FabricException(objection.get());
        }
        return true;
    }

    private void meetLibfabric(SetupMessage answer) throws IOException {
        if (surroundings.protection().isOn()) {
            incompatible("it is " + LibfabricSetup.UNPROTECTED);
        } else if (answer.type() == SetupMessage.REJECT) {
            refused(LibfabricSetup.refusal(self, answer));
        } else {
            Introduction peer =
                    LibfabricSetup.introduction(answer.expect(SetupMessage.ACCEPT), self.type(), remote, tcpEnds);
            owner.onConnected(handOver(LibfabricSetup.codec(self.type(), answer.data()), peer, 0));
        }
    }

    private boolean introduce() throws IOException {
        channel.send(SetupMessage.ofWeft(SetupMessage.HELLO, 0, self.encode()));
        introduced = true;
        return true;
    }

    private boolean hearVerdict() throws IOException {
        SetupMessage verdict = channel.receive();
        if (verdict == null) {
            return false;
        }
        if (verdict.type() == SetupMessage.REFUSAL) {
            refused(Refusal.decode(verdict.data()));
        } else {
            Introduction peer = decodeIntroduction(verdict.expect(SetupMessage.WELCOME));
            owner.onConnected(handOver(WeftCodec.INSTANCE, peer, self.connectionId()));
        }
        return true;
    }

    void incompatible(String reason) {
        refused(Refusal.of(Refusal.Kind.INCOMPATIBLE, reason));
    }

    private void refused(Refusal refusal) {
        abandon();
        owner.onRefused(refusal);
    }

    @Override
    void onFailure(Exception cause) {
        owner.onFailed(cause);
    }
}
