package dev.weft.kit.setup;

import dev.weft.SharedKey;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The proofs of a shared key on one connection. The role keeps a proof from being reflected, and the two nonces from
 * being replayed. The certificates, and where and when the dialler dialled, keep it from being passed on to another
 * listener.
 */
final class KeyProof {
    static final int NONCE_BYTES = 32;
    static final int PROOF_BYTES = 32;

    private static final String ALGORITHM = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    enum Role {
        DIALLER,
        LISTENER
    }

    private final SharedKey key;
    private final List<byte[]> transcript;

    KeyProof(SharedKey key, Handshake handshake, byte[] listenerNonce, byte[] diallerNonce, byte[] dial) {
        this.key = key;
        transcript = List.of(listenerNonce, diallerNonce, dial, handshake.channelBinding());
    }

    static byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return nonce;
    }

    /** The bytes from {@code from} to {@code to} of a message's data, which must have them. */
    static byte[] part(byte[] data, int from, int to) throws ProtocolException {
        if (to > data.length || from > to) {
            throw new ProtocolException("a message of the key's proof is too short");
        }
        return Arrays.copyOfRange(data, from, to);
    }

    byte[] by(Role role) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.toBytes(), ALGORITHM));
            mac.update(("WEFT_KEY " + role).getBytes(StandardCharsets.US_ASCII));
            for (byte[] part : transcript) {
                mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, part.length));
                mac.update(part);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has " + ALGORITHM, e);
        }
    }

    boolean isBy(Role role, byte[] proof) {
        return MessageDigest.isEqual(by(role), proof);
    }
}
