package dev.weft.kit.setup;

import static dev.weft.kit.setup.KeyProof.NONCE_BYTES;
import static dev.weft.kit.setup.KeyProof.PROOF_BYTES;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.SharedKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The dialler's half of authentication. */
final class KeyResponse implements Stage {
    private final Dialling handshake;
    private final SharedKey key;
    private final byte[] dialled;
    private @Nullable KeyProof proof;

    KeyResponse(Dialling handshake, SharedKey key, Address dialled) {
        this.handshake = handshake;
        this.key = key;
        this.dialled = dialled.toString().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public boolean advance() throws IOException {
        for (SetupMessage message; (message = handshake.channel.receive()) != null; ) {
            if (proof == null) {
                proof = respond(message.expect(SetupMessage.CHALLENGE).data());
            } else if (message.type() == SetupMessage.REFUSAL) {
                // Only its words: a listener that has proved nothing does not get to hand the application data.
                Refusal refusal = Refusal.decode(message.data());
                if (refusal.kind() == Refusal.Kind.NOT_NOW) {
                    throw new IOException(refusal.reason());
                }
                handshake.incompatible(refusal.reason());
                return true;
            } else if (proof.isBy(
                    KeyProof.Role.LISTENER,
                    message.expect(SetupMessage.CONFIRMATION).data())) {
                return true;
            } else {
                throw new FabricException("it did not prove that it has the shared key");
            }
        }
        return false;
    }

    private KeyProof respond(byte[] challenge) throws IOException {
        byte[] nonce = KeyProof.nonce();
        byte[] dial = ByteBuffer.allocate(Long.BYTES + dialled.length)
                .putLong(System.nanoTime() - handshake.dialledNs)
                .put(dialled)
                .array();
        KeyProof made = new KeyProof(key, handshake, KeyProof.part(challenge, 0, NONCE_BYTES), nonce, dial);
        byte[] response = ByteBuffer.allocate(NONCE_BYTES + PROOF_BYTES + dial.length)
                .put(nonce)
                .put(made.by(KeyProof.Role.DIALLER))
                .put(dial)
                .array();
        handshake.channel.send(SetupMessage.ofWeft(SetupMessage.RESPONSE, 0, response));
        return made;
    }
}
