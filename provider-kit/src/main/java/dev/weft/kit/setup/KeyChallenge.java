package dev.weft.kit.setup;

import static dev.weft.kit.setup.KeyProof.NONCE_BYTES;
import static dev.weft.kit.setup.KeyProof.PROOF_BYTES;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.SharedKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The listener's half of authentication. It proves the key second, so a stranger gets nothing to try guesses against. */
final class KeyChallenge implements Stage {
    private final Answering handshake;
    private final SharedKey key;
    private final OwnAddresses own;
    private final byte[] nonce = KeyProof.nonce();
    private boolean challenged;
    private long ageAtChallengeNs;

    KeyChallenge(Answering handshake, SharedKey key, OwnAddresses own) {
        this.handshake = handshake;
        this.key = key;
        this.own = own;
    }

    @Override
    public boolean advance() throws IOException {
        if (!challenged) {
            challenged = true;
            ageAtChallengeNs = System.nanoTime() - own.sinceNs();
            handshake.channel.send(SetupMessage.ofWeft(SetupMessage.CHALLENGE, 0, nonce));
        }
        SetupMessage response = handshake.channel.receive();
        if (response == null) {
            return false;
        }
        byte[] data = response.expect(SetupMessage.RESPONSE).data();
        byte[] diallerNonce = KeyProof.part(data, 0, NONCE_BYTES);
        byte[] claimed = KeyProof.part(data, NONCE_BYTES, NONCE_BYTES + PROOF_BYTES);
        byte[] dial = KeyProof.part(data, NONCE_BYTES + PROOF_BYTES, data.length);
        KeyProof proof = new KeyProof(key, handshake, nonce, diallerNonce, dial);
        if (!proof.isBy(KeyProof.Role.DIALLER, claimed)) {
            throw handshake.turnAway("the two ends have different shared keys");
        }
        Address meant = Address.parse(new String(KeyProof.part(dial, Long.BYTES, dial.length), StandardCharsets.UTF_8));
        if (!own.contains(meant)) {
            throw handshake.turnAway(
                    "the key was proved to " + meant + ", which is not the listener's address: if it is"
                            + " forwarded there on purpose, name it in the listener's " + Settings.FORWARDED_FROM);
        }
        // A dial that may be older than this listener may have reached a stranger who had the port before it.
        if (handshake.certified == null && ByteBuffer.wrap(dial).getLong() > ageAtChallengeNs) {
            String reason = "the listener is younger than the dial, which must be made again";
            handshake.refuse(Refusal.of(Refusal.Kind.NOT_NOW, reason));
            throw new IOException(reason);
        }
        handshake.channel.send(SetupMessage.ofWeft(SetupMessage.CONFIRMATION, 0, proof.by(KeyProof.Role.LISTENER)));
        return true;
    }
}
