package dev.weft;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key file gives the key that its owner sees in it, or is refused. */
class KeyFileTest {
    private static final String KEY = "Zm9yIHRlc3Rz+/_-0123456789==";

    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s\n", "%s\r\n", "\uFEFF%s\r\n", "\n  %s \t\n\n"})
    void whatAnEditorAddsDoesNotCount(String layout) throws IOException {
        Path file = Files.writeString(directory.resolve("key"), layout.formatted(KEY));
        assertThat(SharedKey.read(file).toBytes()).isEqualTo(KEY.getBytes(US_ASCII));
    }

    @ParameterizedTest
    @ValueSource(strings = {"# ours\n%s\n", "\"%s\"\n", "%1$s\n%1$s\n", "%s\u00a0\n", "key: %s"})
    void otherTextIsRefused(String layout) throws IOException {
        assertRefused(Files.writeString(directory.resolve("key"), layout.formatted(KEY)), "one line");
    }

    @Test
    void anotherEncodingIsRefused() throws IOException {
        assertRefused(Files.writeString(directory.resolve("key"), KEY, UTF_16), "ASCII or UTF-8");
    }

    @Test
    void aLongFileIsNotCutShort() throws IOException {
        assertRefused(Files.writeString(directory.resolve("key"), KEY + "\n".repeat(10_000) + KEY), "too many");
    }

    private static void assertRefused(Path file, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SharedKey.read(file))
                .withMessageContainingAll(file.toString(), reason)
                .withMessageNotContaining(KEY);
    }
}
