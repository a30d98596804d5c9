package dev.weft.tests.security;

import static dev.weft.Capability.SHARED_KEY;
import static dev.weft.Capability.TLS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Access;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.Settings;
import dev.weft.SharedKey;
import dev.weft.Status;
import dev.weft.shm.ShmProvider;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No way of asking for protection yields an endpoint that goes without it. */
class ProtectedOffersTest {
    @AutoClose
    private final Scene scene = new Scene();

    private static List<Hints> protections(Hints base) {
        return List.of(
                base.key(SharedKey.random()),
                base.set(Settings.KEY_FILE, Optional.of(Path.of("key"))),
                base.tls(Authority.LOOPBACK));
    }

    @ParameterizedTest
    @EnumSource(names = {"SOCKETS", "UDP"})
    void dgramIsRejectedByDiscoveryAndWhenItsInfoIsMadeByHand(Way way) {
        Hints plain = way.hints(Hints.of(EndpointType.DGRAM));
        Info info = Fabrics.discover(plain).best();
        assertThat(info.offer().capabilities()).doesNotContain(SHARED_KEY, TLS);
        for (Hints hints : protections(plain)) {
            assertThatThrownBy(() -> Fabrics.open(hints)).hasMessageContaining("would go unprotected");
            Info byHand = new Info(info.provider(), info.offer(), hints, 1, "");
            assertThatThrownBy(byHand::openFabric).hasMessageContaining("cannot be protected");
            assertThatThrownBy(() -> scene.own(info.provider().open(byHand)).openDomain())
                    .hasMessageContaining("cannot be protected");
        }
    }

    @Test
    void requiringACapabilityWithoutItsSecretOpensNothing() {
        assertThatThrownBy(() -> Fabrics.open(Way.SOCKETS.rdm().require(SHARED_KEY)))
                .hasMessageContaining("give Hints.key, or set FI_KEY_FILE");
        assertThatThrownBy(() -> Fabrics.open(Way.SOCKETS.rdm().require(TLS))).hasMessageContaining("give Hints.tls");
    }

    @Test
    void oneEndpointCannotBeGivenAKey() {
        EndpointOptions options =
                EndpointOptions.of(scene.party(Way.SOCKETS.rdm()).endpoint.completions());
        assertThatThrownBy(() -> options.set(Settings.KEY_FILE, Optional.of(Path.of("key"))))
                .hasMessageContaining("a key guards a whole domain");
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "MIXED"})
    void underTlsARegionIsInNoSharedFile(Way way, @TempDir Path parent) throws Exception {
        Hints hints = way.rdm().set(ShmProvider.DIR, parent);
        for (boolean tls : new boolean[] {true, false}) {
            try (Party owner = new Party(tls ? hints.tls(Authority.LOOPBACK) : hints);
                    Party writer = new Party(tls ? hints.tls(Authority.LOOPBACK) : hints)) {
                MemoryRegion region = owner.endpoint.domain().allocate(8, Access.REMOTE_WRITE);
                var peer = writer.endpoint.peers().insert(owner.address());
                ByteBuffer bytes = ByteBuffer.wrap(new byte[] {42});
                assertThat(writer.await(context ->
                                        writer.endpoint.rma().write(peer, region.remote(), 0, bytes, context))
                                .status())
                        .isEqualTo(Status.OK);
                assertThat(region.buffer().get(0)).isEqualTo((byte) 42);
                try (Stream<Path> files = Files.walk(parent)) {
                    assertThat(files.filter(file -> file.toString().endsWith(".mem")))
                            .hasSize(tls ? 0 : 1);
                }
            }
        }
    }
}
