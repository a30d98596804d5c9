package dev.weft;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A secret that peers prove to each other before they exchange anything: see {@link Hints#key(SharedKey)}. Weft never
 * sends, logs or prints it. Whoever sees a proof can try guesses against it, so use random bytes, not a password.
 * Immutable.
 */
public final class SharedKey {
    /** The length of the shortest key. */
    public static final int MIN_BYTES = 16;

    /** The length of the longest key. */
    public static final int MAX_BYTES = 4096;

    private static final int RANDOM_BYTES = 32;

    private final byte[] bytes;

    private SharedKey(byte[] bytes, String what) {
        if (bytes.length < MIN_BYTES || bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException(what + " has " + (bytes.length < MIN_BYTES ? "too few" : "too many")
                    + " bytes: it needs " + MIN_BYTES + " to " + MAX_BYTES + ", as from: openssl rand -hex 32");
        }
        this.bytes = bytes;
    }

    /** A new key of 256 random bits. Its bytes are 64 hexadecimal digits, so they fit a file or a variable. */
    public static SharedKey random() {
        byte[] bits = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(bits);
        return of(HexFormat.of().formatHex(bits).getBytes(StandardCharsets.US_ASCII));
    }

    /**
     * The key with a copy of these bytes.
     *
     * @throws IllegalArgumentException if there are too few or too many
     */
    public static SharedKey of(byte[] bytes) {
        return new SharedKey(bytes.clone(), "the key");
    }

    /**
     * The key with a file's bytes, less any line ends at its end.
     *
     * @throws FabricException if the file cannot be read
     * @throws IllegalArgumentException if it has too few or too many bytes
     */
    public static SharedKey read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(2 * MAX_BYTES);
            int length = content.length;
            while (length > 0 && (content[length - 1] == '\n' || content[length - 1] == '\r')) {
                length--;
            }
            return new SharedKey(Arrays.copyOf(content, length), "the key in " + file);
        } catch (IOException e) {
            throw new FabricException("cannot read the key file " + file + ": " + e, e);
        }
    }

    /** A copy of the secret, to hand to peers by some way that is private. */
    public byte[] toBytes() {
        return bytes.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SharedKey key && MessageDigest.isEqual(bytes, key.bytes);
    }

    /** The same for all keys, since a hash gets printed. */
    @Override
    public int hashCode() {
        return 1;
    }

    @Override
    public String toString() {
        return "SharedKey[hidden]";
    }
}
