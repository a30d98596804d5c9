package dev.weft.tests.security;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.weft.Fabric;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Settings;
import dev.weft.SharedKey;
import dev.weft.kit.engine.EngineFabric;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Who gets in when there is a key, and what both ends are told when one does not. */
class SharedKeyTest {
    private final SharedKey key = SharedKey.random();

    @AutoClose
    final Scene scene = new Scene();

    @ParameterizedTest
    @EnumSource(to = "MIXED")
    void onlyTheSameKeyGetsIn(Way way) throws Exception {
        Party server = scene.party(way.rdm().key(key));
        assertRefused(way.rdm().key(SharedKey.random()), server, "the two ends have different shared keys");
        assertRefused(
                way.rdm(), server, "the listener has a shared key (Hints.key or FI_KEY_FILE), and the dialler has not");
        assertThat(server.endpoint.events().poll()).isNull();
        assertThat(scene.party(way.rdm().key(key)).reach(server).route()).contains(way.route());
    }

    @ParameterizedTest
    @EnumSource(to = "MIXED")
    void aDiallerWithAKeyDoesNotFallBack(Way way) throws Exception {
        Party server = scene.party(way.rdm());
        assertRefused(way.rdm().key(key), server, "the dialler has a shared key");
        scene.party(way.rdm()).reach(server);
    }

    private void assertRefused(Hints dialler, Party server, String reason) throws InterruptedException {
        assertThat(scene.party(dialler).failureToward(server.address())).contains(reason);
        scene.awaitWarning(reason);
    }

    @Test
    void aKeyFileIsTheSameKeyWithOrWithoutItsLineEnd(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("key"), new String(key.toBytes(), US_ASCII) + "\r\n");
        Party server = scene.party(Way.SOCKETS.rdm().set(Settings.KEY_FILE, Optional.of(file)));
        assertRefused(Way.SOCKETS.rdm(), server, "the listener has a shared key");
        scene.party(Way.SOCKETS.rdm().key(key)).reach(server);
    }

    @Test
    void aKeyFileThatIsMissingOrEmptyOpensNothing(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("key");
        Hints hints = Way.SOCKETS.rdm().set(Settings.KEY_FILE, Optional.of(file));
        assertThatThrownBy(() -> scene.party(hints))
                .isInstanceOf(FabricException.class)
                .hasMessageContaining("cannot read the key file " + file);
        try (Fabric fabric =
                new EngineFabric(Fabrics.discover(hints).best(), _ -> fail("nothing would close a transport"))) {
            assertThatThrownBy(fabric::openDomain).isInstanceOf(FabricException.class);
        }
        Files.writeString(file, "\n");
        assertThatThrownBy(() -> scene.party(hints)).hasMessageContaining(file + " has too few bytes");
    }
}
