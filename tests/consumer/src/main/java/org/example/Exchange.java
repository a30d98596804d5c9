package org.example;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Peer;
import dev.weft.Provider;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** Lists the providers, then sends a message on each set of them that the arguments name, and prints its route. */
public final class Exchange {
    private Exchange() {}

    public static void main(String[] providerLists) throws InterruptedException {
        System.out.println("weft " + Fabrics.version() + ": "
                + Fabrics.discover(Hints.any()).providers().stream()
                        .map(Provider::name)
                        .toList());
        for (String providers : providerLists) {
            Hints hints = Hints.of(EndpointType.RDM).require(Capability.TAGGED).provider(providers);
            Address loopback = Address.parse("sockets://127.0.0.1:0");
            System.out.println(providers + ": " + send(providers.contains("sockets") ? hints.bind(loopback) : hints));
        }
    }

    private static String send(Hints hints) throws InterruptedException {
        try (Endpoint server = Fabrics.open(hints);
                Endpoint client = Fabrics.open(hints)) {
            ByteBuffer inbox = ByteBuffer.allocate(5);
            server.tagged().receive(inbox, 7, null);
            Peer peer = client.peers().insert(server.address());
            while (!client.tagged().send(peer, StandardCharsets.UTF_8.encode("hello"), 7, null)) {
                client.completions().poll(done -> {});
            }
            server.completions().await(done -> {}, Duration.ofSeconds(30));
            return StandardCharsets.UTF_8.decode(inbox) + " by " + peer.route().orElseThrow();
        }
    }
}
