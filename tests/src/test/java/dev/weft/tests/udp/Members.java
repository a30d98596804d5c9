package dev.weft.tests.udp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.tests.Lab;
import dev.weft.udp.UdpIo;
import dev.weft.udp.UdpProvider;
import java.nio.ByteBuffer;
import java.util.List;

/** Joins and leaves multicast groups on a host of a {@link Lab}, and fails if the wrong endpoint hears something. */
final class Members {
    private Members() {}

    public static void main(String[] arguments) throws InterruptedException {
        Hints hints = Hints.of(EndpointType.DGRAM)
                .require(Capability.MULTICAST)
                .provider("udp")
                .domain("eth");
        for (UdpIo io : List.of(UdpIo.NATIVE, UdpIo.NIO)) {
            check(hints.set(UdpProvider.IO, io).addressFormat(AddressFormat.IPV4), "0.0.0.0", "239.77.0.");
            check(hints.set(UdpProvider.IO, io).addressFormat(AddressFormat.IPV6), "::", "ff15::77:");
        }
        System.out.println("done");
    }

    private static void check(Hints hints, String wildcard, String groupPrefix) throws InterruptedException {
        Hints member = hints.bind(new Address("udp", wildcard, 7400));
        Address news = new Address("udp", groupPrefix + 1, 7400);
        Address marker = new Address("udp", groupPrefix + 2, 7400);
        try (Endpoint sender = Fabrics.open(hints);
                Endpoint stays = Fabrics.open(member);
                Endpoint leaves = Fabrics.open(member)) {
            stays.multicast().join(news);
            Peer membership = leaves.multicast().join(news);
            leaves.multicast().join(marker);
            Talk.send(sender, sender.peers().insert(news), "for both");
            for (Endpoint each : List.of(stays, leaves)) {
                Talk.Outcome heard = Talk.receive(each);
                assertThat(heard.text()).isEqualTo("for both");
                assertThat(heard.peer().address()).isEqualTo(sender.address());
            }

            Peer group = sender.peers().insert(news);
            for (String text : List.of("one", "two", "3")) {
                sender.send(
                        group,
                        ByteBuffer.wrap(text.getBytes(UTF_8)),
                        0,
                        text.length(),
                        0,
                        Options.INJECT.and(Options.MORE),
                        null);
            }
            for (Endpoint each : List.of(stays, leaves)) {
                for (String text : List.of("one", "two", "3")) {
                    assertThat(Talk.receive(each).text()).isEqualTo(text);
                }
            }

            leaves.multicast().leave(membership);
            Talk.send(sender, sender.peers().insert(news), "for one");
            assertThat(Talk.receive(stays).text()).isEqualTo("for one");
            Talk.send(sender, sender.peers().insert(marker), "marker");
            assertThat(Talk.receive(leaves).text()).isEqualTo("marker");

            Talk.send(leaves, membership, "from a former member");
            assertThat(Talk.receive(stays).text()).isEqualTo("from a former member");
        }
    }
}
