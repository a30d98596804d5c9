package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Address;
import dev.weft.Domain;
import dev.weft.EndpointType;
import dev.weft.Fabric;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Hints;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** It runs in a network namespace, where no other program can take a port. */
@Timeout(120)
class PortRangeTest {
    @Test
    void everyKindOfEndpointKeepsToTheRange() throws Exception {
        try (Lab lab = new Lab()) {
            assertThat(Lab.finish(lab.a.java(List.of("-Dweft.port.range=7400-7402"), Binds.class)))
                    .isEqualTo("done");
        }
    }

    static final class Binds {
        private Binds() {}

        public static void main(String[] args) {
            for (EndpointType type : EndpointType.values()) {
                fillTheRange("sockets", type);
            }
            fillTheRange("udp", EndpointType.RDM);
            fillTheRange("udp", EndpointType.DGRAM);
            System.out.println("done");
        }

        private static void fillTheRange(String provider, EndpointType type) {
            Hints hints = Hints.of(type).provider(provider);
            try (Fabric fabric = Fabrics.discover(hints).best().openFabric();
                    Fabric pinned = Fabrics.discover(hints.bind(new Address(provider, "0.0.0.0", 9000)))
                            .best()
                            .openFabric()) {
                Domain domain = fabric.openDomain();
                assertThat(Stream.generate(() -> bind(domain, type)).limit(3))
                        .containsExactlyInAnyOrder(7400, 7401, 7402);
                assertThatThrownBy(() -> bind(domain, type))
                        .isInstanceOf(FabricException.class)
                        .hasMessageContaining("no port of FI_PORT_RANGE=7400-7402");
                assertThat(bind(pinned.openDomain(), type)).isEqualTo(9000);
            }
        }

        private static int bind(Domain domain, EndpointType type) {
            return type == EndpointType.MSG
                    ? domain.listen(domain.openEventQueue()).address().port()
                    : domain.openEndpoint(domain.openCompletionQueue())
                            .address()
                            .port();
        }
    }
}
