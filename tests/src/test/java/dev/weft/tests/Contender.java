package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Info;
import dev.weft.Settings;
import dev.weft.TaggedReceiver;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One of several endpoints that send to each other in rounds, each before it has heard from any. As a process it takes a
 * subject and its index, prints an address that it could have, reads all addresses, and answers lines that name its methods.
 */
final class Contender implements AutoCloseable {
    private static final int MESSAGES = 3;

    /** Where no link shows a kill, a fifth of this passes before a ping does. */
    private static final Duration TIMEOUT = FaultCases.TIMEOUT.multipliedBy(2);

    private final Subject subject;
    private final Info info;
    private final int index;
    private final List<Address> addresses;
    private Rig rig;
    private Host host;
    private Endpoint endpoint;

    Contender(Subject subject, int index, List<Address> addresses) {
        this.subject = subject;
        this.index = index;
        this.addresses = addresses;
        info = Subject.find(EndpointType.RDM, subject.hints().set(Settings.PEER_TIMEOUT, TIMEOUT));
        open();
    }

    public static void main(String[] args) throws IOException {
        Subject subject = Subject.parse(args[0]);
        try (Rig rig = subject.rig()) {
            System.out.println(subject.lastingAddress(rig));
        }
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        List<Address> addresses =
                Stream.of(commands.readLine().split(" ")).map(Address::parse).toList();
        try (Contender self = new Contender(subject, Integer.parseInt(args[1]), addresses)) {
            for (String line = commands.readLine(); line != null; line = commands.readLine()) {
                String[] words = line.split(" ", -1);
                switch (words[0]) {
                    case "exchange" -> self.exchange(Integer.parseInt(words[1]));
                    case "restart" -> self.restart();
                    case "awaitDepartures" -> self.awaitDepartures(Integer.parseInt(words[1]));
                    default -> {}
                }
                System.out.println("done");
            }
        }
    }

    private void open() {
        rig = new Rig(info, subject.carrier(), Subject.PATIENCE);
        host = rig.host();
        endpoint = host.domain.openEndpoint(host.options().bind(addresses.get(index)));
    }

    void restart() throws IOException {
        synchronized (Child.SPAWNING) {
            close();
        }
        open();
    }

    /** A send into a connection whose end is not yet known may be lost, so survivors wait for the news. */
    void awaitDepartures(int count) {
        for (int i = 0; i < count; i++) {
            assertThat(rig.await("a departure", endpoint.events()::poll))
                    .isInstanceOfAny(Event.Disconnected.class, Event.PeerFailed.class);
        }
    }

    private static ByteBuffer message(int round, int sender, int number) {
        return payload((round * 4 + sender) * MESSAGES + number, number == 1 && round % 10 == 0 ? LARGE : SMALL);
    }

    void exchange(int round) {
        List<Op> posted = new ArrayList<>();
        for (int other = 0; other < addresses.size(); other++) {
            Side side = rig.side(host, endpoint, addresses.get(other));
            for (int number = 0; number < MESSAGES && other != index; number++) {
                posted.add(side.sendTagged(message(round, index, number), number));
                ByteBuffer expected = message(round, other, number);
                ByteBuffer into = blank(expected.remaining());
                posted.add(rig.post(op -> endpoint.tagged().receive(side.peer(), into, 0, TaggedReceiver.ANY_TAG, op))
                        .whenDone(result -> assertSameBytes(into, result.cause() == null ? expected : into)));
            }
        }
        posted.forEach(Op::ok);
        assertThat(endpoint.tagged().peek(null, 0, TaggedReceiver.ANY_TAG)).isNull();
        assertThat(endpoint.events().poll()).isNull();
    }

    @Override
    public void close() throws IOException {
        rig.close();
    }
}
