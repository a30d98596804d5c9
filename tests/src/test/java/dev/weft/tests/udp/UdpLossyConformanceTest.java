package dev.weft.tests.udp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.AddressFormat;
import dev.weft.Discovery;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabric;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Peer;
import dev.weft.Statistics;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.tests.ConformanceKit;
import dev.weft.tests.Effort;
import dev.weft.tests.Mode;
import dev.weft.udp.UdpProvider;
import dev.weft.udp.UdpTransports;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The kit on RDM over a network that loses a tenth of all datagrams, and repeats and reorders others. */
class UdpLossyConformanceTest extends ConformanceKit {
    private static final AtomicLong SEEDS = new AtomicLong();

    @Override
    protected Hints hints() {
        return Hints.of(EndpointType.RDM)
                .provider("udp")
                .domain("lo")
                .addressFormat(AddressFormat.IPV4)
                .set(UdpProvider.MTU, 9000);
    }

    /** Rule 3.9's case for manual progress never polls its sender again, and only a poll can resend what was lost. */
    @Override
    protected Set<Mode> modes() {
        return Effort.THOROUGH
                ? Set.of(Mode.SAFE_AUTO, Mode.DOMAIN_AUTO, Mode.SMALLEST_QUEUES)
                : Set.of(Mode.SMALLEST_QUEUES);
    }

    @Override
    protected Discovery discover(Hints hints) {
        return Fabrics.discover(hints, List.of(new LossyProvider()));
    }

    @Test
    void statisticsCountWhatIsSentAgain() throws InterruptedException {
        Info info = discover(hints()).best();
        try (Fabric fabric = info.openFabric()) {
            Domain domain = fabric.openDomain();
            Endpoint from = domain.openEndpoint(domain.openCompletionQueue());
            Endpoint to = domain.openEndpoint(domain.openCompletionQueue());
            Peer peer = from.peers().insert(to.address());
            for (int i = 0; i < 100; i++) {
                Talk.send(from, peer, "x".repeat(30_000));
                Talk.receive(to);
            }
            Statistics.Traffic traffic = from.statistics().traffic();
            assertThat(traffic.retransmits()).isPositive();
            assertThat(traffic.bytesSent()).isBetween(3_000_000L, 3_050_000L);
        }
    }

    private static final class LossyProvider extends TransportProvider {
        @Override
        public String name() {
            return "udp";
        }

        @Override
        public void discover(Hints hints, Findings findings) {
            new UdpProvider().discover(hints, findings);
        }

        @Override
        protected Transport openTransport(Info info, Reactor reactor) {
            return UdpTransports.open(info, reactor, socket -> new LossySocket(socket, SEEDS.incrementAndGet()));
        }
    }
}
