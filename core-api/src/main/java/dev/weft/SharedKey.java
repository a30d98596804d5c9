package dev.weft;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;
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
    private static final int MAX_FILE_BYTES = 2 * MAX_BYTES;
    private static final Pattern KEY_TEXT = Pattern.compile("[A-Za-z0-9+/=_-]*");

    private final byte[] bytes;

    private SharedKey(byte[] bytes, String what) {
        if (bytes.length < MIN_BYTES || bytes.length > MAX_BYTES) {
            throw wrongLength(what, bytes.length < MIN_BYTES ? "too few" : "too many");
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
     * The key in a text file: one line of letters, digits and {@code + / = _ -}, such as hexadecimal or Base64, whose
     * characters are the key's bytes. Blank lines, spaces around it and a UTF-8 byte order mark do not count.
     *
     * @throws FabricException if the file cannot be read
     * @throws IllegalArgumentException if it holds anything else, or too few or too many characters
     */
    public static SharedKey read(Path file) {
        String what = "the key in " + file;
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(MAX_FILE_BYTES), StandardCharsets.UTF_8);
            if (in.read() >= 0) {
                throw wrongLength(what, "too many");
            }
            String key = text.replace("\uFEFF", "").strip();
            // Anything else would make a key that differs from the one that the user sees. The message must not quote
            // it.
            if (!KEY_TEXT.matcher(key).matches()) {
                throw new IllegalArgumentException(what + " must be one line of letters, digits and + / = _ -, saved"
                        + " as ASCII or UTF-8, with no quotes or comments, as from: openssl rand -hex 32");
            }
            return new SharedKey(key.getBytes(StandardCharsets.US_ASCII), what);
        } catch (IOException e) {
            throw new FabricException("cannot read the key file " + file + ": " + e, e);
        }
    }

    private static IllegalArgumentException wrongLength(String what, String fault) {
        return new IllegalArgumentException(what + " has " + fault + " bytes: it needs " + MIN_BYTES + " to "
                + MAX_BYTES + ", as from: openssl rand -hex 32");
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
