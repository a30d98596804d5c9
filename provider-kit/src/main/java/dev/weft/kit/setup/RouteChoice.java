package dev.weft.kit.setup;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.FabricException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The dialler's half of the move to shared memory. Reading the offered token from the offered local address proves that
 * the two share memory. Any failure on the way leaves them on the first link.
 */
final class RouteChoice implements Stage {
    private final Handshake handshake;
    private final Surroundings.NamedTransport route;
    private byte @Nullable [] offer;
    private @Nullable SetupChannel local;

    RouteChoice(Handshake handshake) {
        this.handshake = handshake;
        route = requireNonNull(handshake.surroundings.localRoute());
    }

    @Override
    public boolean advance() throws IOException {
        // Once the offer is here nothing more is due on the first link, but reading it is how its end shows.
        for (SetupMessage message; (message = handshake.channel.receive()) != null; ) {
            if (offer != null) {
                throw new ProtocolException("the listener offered a second route");
            }
            offer = message.expect(SetupMessage.ROUTE_OFFER).data();
        }
        if (offer == null) {
            return false;
        }
        boolean shared;
        try {
            SetupMessage proof = receiveProof(offer);
            if (proof == null) {
                return false;
            }
            shared = Arrays.equals(
                    proof.expect(SetupMessage.ROUTE_TOKEN).data(), Arrays.copyOf(offer, RouteOffer.TOKEN_BYTES));
        } catch (IOException | FabricException | IllegalArgumentException e) {
            shared = false;
        }
        handshake.channel.send(
                SetupMessage.ofWeft(SetupMessage.ROUTE_CHOICE, shared ? SetupMessage.LOCAL_ROUTE : 0, new byte[0]));
        if (shared) {
            handshake.moveTo(requireNonNull(local), route.name());
            local = null;
        }
        return true;
    }

    private @Nullable SetupMessage receiveProof(byte[] offered) throws IOException {
        if (local == null) {
            String text = new String(
                    Arrays.copyOfRange(offered, RouteOffer.TOKEN_BYTES, offered.length), StandardCharsets.UTF_8);
            Address address = route.transport().resolve(Address.parse(text));
            local = new SetupChannel(
                    route.transport().dial(address, null, handshake.surroundings.settings()), handshake::drive);
        }
        return local.isConnected() ? local.receive() : null;
    }

    @Override
    public void close() {
        CloseHelper.close(local == null ? null : local.link());
        local = null;
    }
}
