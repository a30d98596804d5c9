package dev.weft.kit.setup;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The listener's half of the move to shared memory. It listens on the local transport for this one dialler, and names
 * that address and a random token on the first link. It then writes the token to whoever dials there.
 */
final class RouteOffer implements Stage {
    static final int TOKEN_BYTES = 16;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final Handshake handshake;
    private final Surroundings.NamedTransport route;
    private final byte[] token = new byte[TOKEN_BYTES];
    private boolean offered;
    private boolean tokenSent;
    private @Nullable Listener listener;
    private @Nullable SetupChannel local;

    RouteOffer(Handshake handshake) {
        this.handshake = handshake;
        route = requireNonNull(handshake.surroundings.localRoute());
        RANDOM.nextBytes(token);
    }

    @Override
    public boolean advance() throws IOException {
        if (!offered) {
            offered = true;
            byte[] address = listen().getBytes(StandardCharsets.UTF_8);
            byte[] offer = ByteBuffer.allocate(TOKEN_BYTES + address.length)
                    .put(token)
                    .put(address)
                    .array();
            handshake.channel.send(SetupMessage.ofWeft(SetupMessage.ROUTE_OFFER, 0, offer));
        }
        sendToken();
        SetupMessage choice = handshake.channel.receive();
        if (choice == null) {
            return false;
        }
        if (choice.expect(SetupMessage.ROUTE_CHOICE).features() == SetupMessage.LOCAL_ROUTE) {
            if (local == null || !tokenSent) {
                throw new ProtocolException("the dialler chose a route that it has not opened");
            }
            handshake.moveTo(local, route.name());
            local = null;
        }
        return true;
    }

    /** The address to offer; empty if shared memory cannot be had, and then the first link stays. */
    private String listen() {
        try {
            listener = route.transport().listen(null, handshake.surroundings.settings(), this::accept);
            return listener.address().toString();
        } catch (IOException | FabricException e) {
            return "";
        }
    }

    private void accept(Link link) {
        if (local == null && listener != null) {
            local = new SetupChannel(link, handshake::drive);
            handshake.drive();
        } else {
            link.close();
        }
    }

    private void sendToken() {
        SetupChannel candidate = local;
        try {
            if (candidate != null && !tokenSent && candidate.isConnected()) {
                candidate.send(SetupMessage.ofWeft(SetupMessage.ROUTE_TOKEN, 0, token));
                tokenSent = true;
            }
        } catch (IOException | FabricException e) {
            close(); // The dialler sees the local link end, and chooses the first.
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(listener, local == null ? null : local.link());
        listener = null;
        local = null;
    }
}
