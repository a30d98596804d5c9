package dev.weft.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.CompletionQueue;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.tests.Rehearsal;
import dev.weft.tests.jvm.ClassCache;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Senders that exit at once, {@code -Dweft.exits} times. */
class ExitsIT {
    private static final String DEVICE = System.getProperty("weft.faults.device", Guest.RXE);

    /** Sends, sees the completion, closes and halts. Arguments: the device, the receiver and a number. */
    static final class Leaver {
        private Leaver() {}

        public static void main(String[] args) throws InterruptedException {
            Hints hints = Hints.of(EndpointType.RDM).provider("verbs").domain(args[0]);
            Domain domain = Fabrics.discover(hints).best().openFabric().openDomain();
            CompletionQueue completions = domain.openCompletionQueue();
            Endpoint endpoint = domain.openEndpoint(completions);
            endpoint.send(endpoint.peers().insert(Address.parse(args[1])), message(Integer.parseInt(args[2])), null);
            while (completions.await(completion -> {}, Duration.ofMinutes(1)) == 0) {}
            endpoint.close();
            Runtime.getRuntime().halt(0);
        }

        /** By turns it is inline, fills several buffers, and goes by rendezvous. */
        static ByteBuffer message(int number) {
            int length = new int[] {8, 20_000, 8, 8, 300_000}[number % 5];
            ByteBuffer message = ByteBuffer.allocate(length).putInt(0, number);
            Arrays.fill(message.array(), Integer.BYTES, length, (byte) (number | 1));
            return message;
        }
    }

    @Test
    void everyMessageArrives() throws Exception {
        try (End receiver = new End(Guest.info(EndpointType.RDM, DEVICE))) {
            receiver.endpoint = receiver.domain.openEndpoint(receiver.options());
            for (int number = 0; number < Integer.getInteger("weft.exits", 5); number++) {
                ByteBuffer expected = Leaver.message(number);
                ByteBuffer received = ByteBuffer.allocate(expected.limit());
                receiver.endpoint.receive(received, "message");
                leave(receiver.endpoint.address(), number);
                receiver.ok("message");
                assertThat(received.mismatch(expected))
                        .as("where message %d differs", number)
                        .isEqualTo(-1);
                receiver.next(Event.Disconnected.class);
            }
        }
    }

    private static void leave(Address receiver, int number) throws Exception {
        Process leaver = new ProcessBuilder(
                        ClassCache.JAVA,
                        Rehearsal.cacheOption(),
                        "-Xmx64m",
                        "-Djna.platform.library.path=",
                        "-Djna.boot.library.path=" + System.getProperty("jna.boot.library.path"),
                        "-Dweft.linger=" + Guest.PATIENCE.toSeconds() + "s",
                        Leaver.class.getName(),
                        DEVICE,
                        receiver.toString(),
                        Integer.toString(number))
                .redirectErrorStream(true)
                .start();
        String output = new String(leaver.getInputStream().readAllBytes(), UTF_8);
        assertThat(leaver.waitFor()).as(output).isZero();
    }
}
