package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A process with little memory and few descriptors, of which too much is asked. */
abstract class OverloadCases extends FaultCases {
    private static final int BUDGET_KIB = 8192;
    private static final int BUDGET_HEADERS = 8192;
    private static final int EAGER_BYTES = 64 << 10;

    OverloadCases(Subject subject) {
        super(subject);
    }

    private List<String> smallActor(Object... more) {
        return Actor.command(
                subject,
                Stream.concat(
                                Stream.of(
                                        "-Xmx32m",
                                        "-XX:MaxDirectMemorySize=" + subject.directMib() + "m",
                                        "-Dweft.udp.window=128k",
                                        "-Dweft.unexpected.bytes=" + BUDGET_KIB + "k",
                                        "-Dweft.unexpected.headers=" + BUDGET_HEADERS),
                                Stream.of(more))
                        .toArray());
    }

    @Test
    @Rule("2.7")
    void aFloodStaysWithinTheStatedCapAndAllArrivesLater() throws IOException {
        int sendLimit = 256;
        Child receiver = children.start(smallActor());
        Side side = Actor.meet(rig, receiver, options -> options.set(Settings.SEND_LIMIT, sendLimit));
        long idleKib = Census.of(rig, receiver).heapKib();
        // The sizes that cost most: the largest that takes no byte credit, and one just above a size of buffer.
        for (int length : new int[] {256, (32 << 10) + 1}) {
            int least = length == 256 ? BUDGET_HEADERS : BUDGET_KIB / 33;
            IntStream.range(0, least).forEach(i -> side.send(payload(i, length)));
            int accepted = least
                    + rig.postUntilFull(
                            64 + sendLimit + BUDGET_KIB / 32 / 8,
                            i -> rig.tryPost(op -> side.endpoint().send(side.peer(), payload(least + i, length), op))
                                    != null);
            assertThat(Census.of(rig, receiver).heapKib() - idleKib)
                    .as("KiB held for %d messages of %d bytes", accepted, length)
                    .isBetween(BUDGET_KIB / 4L, BUDGET_KIB * 5L / 4 + BUDGET_HEADERS * 5 / 8);
            receiver.ask(rig, "drain", accepted, length);
        }
        side.assertNoEvent();
    }

    @Test
    @Rule({"2.6", "2.7"})
    void theLastOfAThousandUnexpectedMessagesCanBeReceivedFirst() throws IOException {
        int count = 1000;
        Child receiver = children.start(smallActor());
        Side side = Actor.meet(rig, receiver, options -> options);
        RemoteRegion region = Actor.region(rig, receiver, "register", LARGE);
        List<Op> sends = IntStream.range(0, count)
                .mapToObj(tag -> side.sendTagged(payload(tag, EAGER_BYTES), tag))
                .toList();
        side.write(region, 0, payload(1, LARGE)).ok();
        Side.expect(payload(1, LARGE), into -> side.read(region, 0, into));
        side.fetchAdd(region, 0, 1).ok();
        assertThat(sends.stream().filter(Op::isDone).count()).isLessThanOrEqualTo(BUDGET_KIB / 64);
        receiver.ask(rig, "drain-backwards", count, EAGER_BYTES);
        sends.forEach(Op::ok);
    }

    @Test
    @Rule("1.3")
    void manyPeersThatDoNotReadExhaustNoMemory() throws IOException {
        int length = 6 << 20;
        Child server = children.start(smallActor());
        Address address = Actor.addressOf(rig, server);
        RemoteRegion region = Actor.region(rig, server, "fill", length);
        try (Rig manual = subject.rig(EndpointType.RDM, subject.hints().progress(Progress.MANUAL))) {
            List<Side> readers = Stream.generate(() -> manual.dial(address, options -> options))
                    .limit(24)
                    .toList();
            readers.forEach(side -> side.flush().ok());
            List<ByteBuffer> buffers =
                    readers.stream().map(side -> blank(length)).toList();
            List<Op> reads = IntStream.range(0, readers.size())
                    .mapToObj(i -> readers.get(i).read(region, 0, buffers.get(i)))
                    .toList();
            // The readers are not polled while another peer is served, so that their links fill.
            Side other = Actor.meet(rig, server, options -> options);
            Side.expect(payload(1, length), into -> other.read(region, 0, into));
            reads.forEach(Op::ok);
            ByteBuffer expected = payload(1, length);
            buffers.forEach(buffer -> assertSameBytes(buffer, expected));
        }
    }

    @Test
    @Rule({"3.8", "6.5"})
    void atTheDescriptorLimitNothingSpinsAndServiceResumes() throws IOException {
        Duration time = TIMEOUT.dividedBy(7); // It grows on a slow machine, as does the work of one connection.
        Child server = children.start(Stream.concat(Stream.of("prlimit", "--nofile=200"), smallActor().stream())
                .toList());
        Side regular = Actor.meet(rig, server, options -> options);
        server.ask(rig, "idle", Duration.ZERO);
        List<Side> newcomers = new ArrayList<>();
        List<Op> waiting = new ArrayList<>();
        // Each number of free descriptors stops set-up at another step, of a dial and of an answer.
        for (int free = 0; free < 5; free++) {
            Side dialled = rig.dial(regular.peer().address(), options -> options);
            server.ask(rig, "hoard", free);
            server.ask(rig, "offer", dialled.endpoint().address());
            waiting.add(dialled.receiveTagged(blank(LARGE), 0, 0));
            Side newcomer = rig.dial(regular.peer().address(), options -> options);
            waiting.add(newcomer.flush());
            newcomers.addAll(List.of(dialled, newcomer));
            rig.pollFor(Duration.ofMillis(50));
            Actor.exchange(regular, server);
        }
        server.ask(rig, "hoard", 0);
        waiting.add(rig.dial(regular.peer().address(), options -> options).flush());
        assertThat(Duration.ofNanos(Long.parseLong(server.ask(rig, "idle", time))))
                .as("the processor time of all its threads")
                .isLessThan(time.dividedBy(3));
        server.ask(rig, "hoard", Integer.MAX_VALUE);
        waiting.forEach(Op::ok);
        for (Side newcomer : newcomers) {
            Actor.exchange(newcomer, server);
            newcomer.assertNoEvent();
        }
        assertThat(server.ask(rig, "events")).isEqualTo("[]");
    }

    @Test
    @Rule({"1.1", "1.3"})
    void limitsOfFourAndALateReaderLoseNoCompletion() throws IOException {
        int count = 10_000;
        Child target = children.start(smallActor("-Dweft.send.limit=4", "-Dweft.receive.limit=4"));
        Side side = Actor.meet(
                rig, target, options -> options.set(Settings.SEND_LIMIT, 4).set(Settings.RECEIVE_LIMIT, 4));
        RemoteRegion region = Actor.region(rig, target, "register", 8 + SMALL);
        Endpoint endpoint = side.endpoint();
        target.tell("drain", count / 4, SMALL);
        List<Op> posted = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int round = i / 4;
            Predicate<Op> post = switch (i % 4) {
                case 0 -> op -> endpoint.send(side.peer(), payload(round, SMALL), op);
                case 1 -> op -> endpoint.rma().write(side.peer(), region, 8, blank(SMALL), op);
                case 2 -> op -> endpoint.rma().read(side.peer(), region, 8, blank(SMALL), op);
                default -> op -> endpoint.atomics().fetchAdd(side.peer(), region, 0, 1, op);
            };
            if (i % 1000 == 4) {
                // The completions are all there by now, and still count until they are read.
                side.host().polled = false;
                rig.pollFor(Duration.ofMillis(20));
                side.host().polled = true;
            }
            posted.add(rig.post(post)); // It reads completions only when a post is refused.
            assertThat(posted.subList(Math.max(i - 16, 0), i + 1))
                    .filteredOn(op -> !op.isDone())
                    .hasSizeLessThan(5);
        }
        for (int i = 0; i < count; i++) {
            assertThat(posted.get(i).ok().value()).isEqualTo(i % 4 == 3 ? i / 4 : 0);
        }
        assertThat(target.nextLine(rig)).isEqualTo("" + count / 4);
    }
}
