package dev.weft.tests.security;

import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.SharedKey;
import dev.weft.tests.ConformanceKit;
import dev.weft.tests.Mode;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The contract holds with a key and over TLS. */
class ProtectedConformanceTest {
    private static final SharedKey KEY = SharedKey.random();

    /** The rules that lean on the link: sizes, holding back, waking, remote memory, connecting and closing. */
    private static final String LINK_RULES = ".* (2\\.[167]|3\\.(9|11)|4\\.2|5\\.[26]|6\\.[348])\\b.*";

    static Stream<DynamicTest> kit(Hints hints, Mode mode, String route) {
        return new ConformanceKit() {
            @Override
            protected Hints hints() {
                return hints;
            }

            @Override
            protected Set<Mode> modes() {
                return Set.of(mode);
            }

            @Override
            protected String route(Info info) {
                return route;
            }
        }.conformance();
    }

    private static Stream<DynamicTest> linkRules(Hints hints, Mode mode, String route) {
        return kit(hints, mode, route).filter(test -> test.getDisplayName().matches(LINK_RULES));
    }

    @TestFactory
    Stream<DynamicTest> keyOnSockets() {
        return kit(Way.SOCKETS.hints(Hints.any().key(KEY)), Mode.DOMAIN_MANUAL, "sockets");
    }

    @TestFactory
    Stream<DynamicTest> tlsOnSockets() {
        return kit(Way.SOCKETS.hints(Hints.any().tls(Authority.LOOPBACK)), Mode.SAFE_AUTO, "sockets");
    }

    @TestFactory
    Stream<DynamicTest> keyOnTheSameHostRoute() {
        return linkRules(Way.MIXED.rdm().key(KEY), Mode.SAFE_AUTO, "shm");
    }

    @TestFactory
    Stream<DynamicTest> bothOnShm() {
        return linkRules(Way.SHM.rdm().key(KEY).tls(Authority.LOOPBACK), Mode.SAFE_AUTO, "shm");
    }

    @TestFactory
    Stream<DynamicTest> bothOnUdp() {
        return linkRules(Way.UDP.rdm().key(KEY).tls(Authority.LOOPBACK), Mode.SAFE_AUTO, "udp");
    }
}
