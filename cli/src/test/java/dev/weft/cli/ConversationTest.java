package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Capability;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Options;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ConversationTest {
    private static final long TAG = 1;

    /** It is not confirmed until a receive has taken it. */
    private final ByteBuffer large = ByteBuffer.allocate(1 << 20);

    @Test
    void aPeerMayCloseOnlyOnTheLastMessageWithoutConfirmingIt() throws IOException {
        assertThat(failureWhenThePeerCloses(talk -> talk.sendLast(large, TAG, Options.NONE)))
                .isNull();
        assertThat(failureWhenThePeerCloses(talk -> talk.send(large, 0, large.limit(), TAG)))
                .hasMessageContaining("closed its endpoint");
    }

    private static Throwable failureWhenThePeerCloses(Consumer<Conversation> send) throws IOException {
        Hints hints = Hints.of(EndpointType.RDM)
                .require(Capability.TAGGED)
                .provider("sockets")
                .domain("lo");
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Control control = Control.dial((InetSocketAddress) listener.getLocalSocketAddress(), 0);
                Endpoint own = Fabrics.open(hints)) {
            Conversation talk;
            try (Endpoint other = Fabrics.open(hints)) {
                talk = new Conversation(own.peers().insert(other.address()), true, control);
                send.accept(talk);
                while (other.tagged().peek(null, TAG, 0) == null) {
                    talk.poll();
                }
            }
            return catchThrowable(talk::finishOperations);
        }
    }
}
