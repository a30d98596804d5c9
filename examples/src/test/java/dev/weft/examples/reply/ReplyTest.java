package dev.weft.examples.reply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.examples.Program;
import dev.weft.futures.FutureEndpoint;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplyTest {
    @Test
    void everyRequestGetsItsOwnReplyAlsoAfterBadOnes() throws Exception {
        try (Program server = Program.java(ReplyServer.class.getName(), "sockets://127.0.0.1:0")) {
            Address address = Address.parse(server.readLine());
            try (FutureEndpoint endpoint =
                    FutureEndpoint.open(ReplyServer.HINTS.provider("sockets").to(address))) {
                for (int i = 0; i < 40; i++) {
                    ByteBuffer tooLong = ByteBuffer.allocate(ReplyServer.MAX_REQUEST_BYTES + 1);
                    endpoint.blocking().send(endpoint.peer(address), tooLong, -1);
                }
                ReplyClient client = new ReplyClient(endpoint, address);
                List<CompletableFuture<String>> replies = IntStream.range(0, 1000)
                        .mapToObj(i -> client.ask("straße " + i))
                        .toList();
                for (int i = 0; i < replies.size(); i++) {
                    assertThat(replies.get(i).get()).isEqualTo("STRASSE " + i);
                }
            }
            assertThat(Program.java(ReplyClient.class.getName(), address.toString(), "one", "two")
                            .output())
                    .isEqualTo("ONE\nTWO");
        }
    }
}
