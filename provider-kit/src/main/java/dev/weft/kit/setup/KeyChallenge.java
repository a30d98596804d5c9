package dev.weft.kit.setup;

import static dev.weft.kit.setup.KeyProof.NONCE_BYTES;
import static dev.weft.kit.setup.KeyProof.PROOF_BYTES;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.SharedKey;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** The listener's half of authentication. It proves the key second, so a stranger gets nothing to try guesses against. */
final class KeyChallenge implements Stage {
    private final Answering handshake;
    private final SharedKey key;
    private final OwnAddresses own;
    private final byte[] nonce = KeyProof.nonce();
    private boolean challenged;

    KeyChallenge(Answering handshake, SharedKey key, OwnAddresses own) {
        this.handshake = handshake;
        this.key = key;
        this.own = own;
    }

    @Override
    public boolean advance() throws IOException {
        if (!challenged) {
            challenged = true;
            handshake.channel.send(SetupMessage.ofWeft(SetupMessage.CHALLENGE, 0, nonce));
        }
        SetupMessage response = handshake.channel.receive();
        if (response == null) {
            return false;
        }
        byte[] data = response.expect(SetupMessage.RESPONSE).data();
        byte[] diallerNonce = KeyProof.part(data, 0, NONCE_BYTES);
        byte[] claimed = KeyProof.part(data, NONCE_BYTES, NONCE_BYTES + PROOF_BYTES);
        byte[] dialled = KeyProof.part(data, NONCE_BYTES + PROOF_BYTES, data.length);
        KeyProof proof = new KeyProof(key, handshake, nonce, diallerNonce, dialled);
        if (!proof.isBy(KeyProof.Role.DIALLER, claimed)) {
            throw handshake.turnAway("the two ends have different shared keys");
        }
        Address meant = Address.parse(new String(dialled, StandardCharsets.UTF_8));
        if (!own.contains(meant)) {
            throw handshake.turnAway(
                    "the key was proved to " + meant + ", which is not the listener's address: if it is"
                            + " forwarded there on purpose, name it in the listener's " + Settings.FORWARDED_FROM);
        }
        handshake.channel.send(SetupMessage.ofWeft(SetupMessage.CONFIRMATION, 0, proof.by(KeyProof.Role.LISTENER)));
        return true;
    }
}
