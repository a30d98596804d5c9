package dev.weft.examples.echo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.CompletionHandler;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Peer;
import java.nio.ByteBuffer;
import java.time.Duration;

/** Sends a text to {@code echo_server.c}, and prints the answer. */
public final class EchoClient {
    private static final long NAME_TAG = 1;
    private static final long TEXT_TAG = 2;

    private EchoClient() {}

    /** Takes the server's address and the text. */
    public static void main(String[] args) throws InterruptedException {
        if (args.length != 2) {
            System.err.println("usage: EchoClient sockets://HOST:PORT TEXT");
            System.exit(2);
        }
        Address address = Address.parse(args[0]);
        Hints hints = Hints.of(EndpointType.RDM).require(Capability.TAGGED).to(address);
        try (Endpoint endpoint = Fabrics.open(hints)) {
            Peer server = endpoint.peers().insert(address);
            ByteBuffer text = UTF_8.encode(args[1]);
            ByteBuffer answer = ByteBuffer.allocate(text.remaining());

            // A C program can answer only a peer whose name it has inserted. A new endpoint is never full.
            byte[] name = endpoint.address().toSocketAddressBytes();
            endpoint.tagged().inject(server, ByteBuffer.wrap(name), NAME_TAG);
            endpoint.tagged().send(server, text, TEXT_TAG, null);
            endpoint.tagged().receive(server, answer, TEXT_TAG, 0, null);

            CompletionHandler check = done -> {
                if (!done.ok()) {
                    throw new IllegalStateException(done.operation() + " failed", done.cause());
                }
            };
            for (int pending = 2; pending > 0; ) {
                pending -= endpoint.completions().await(check, Duration.ofSeconds(1));
            }
            System.out.println(UTF_8.decode(answer));
        }
    }
}
