package dev.weft.tests;

import static dev.weft.Capability.PEEK;
import static dev.weft.Capability.REMOTE_CQ_DATA;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Options;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Senders that outrun their receivers. */
final class FlowCases {
    private static final int HEADERS_FOR_EACH_PEER = 64;
    private static final int WINDOW = 16;

    private FlowCases() {}

    @Rule({"2.2", "1.3"})
    static void aLongStreamKeepsItsOrder(Rig rig, Side a, Side b) {
        int count = 1000;
        Queue<Op> receives = new ArrayDeque<>();
        int[] sent = {0};
        rig.until("a stream to be posted", () -> {
            while (sent[0] < count && a.endpoint().inject(a.peer(), payload(sent[0], 8))) {
                sent[0]++;
            }
            while (receives.size() < count) {
                ByteBuffer into = blank(8);
                ByteBuffer expected = payload(receives.size(), 8);
                Op receive = rig.tryPost(op -> b.endpoint().receive(into, op));
                if (receive == null) {
                    return false;
                }
                receives.add(receive.whenDone(result -> assertSameBytes(into, expected)));
            }
            return sent[0] == count;
        });
        receives.forEach(Op::ok);
    }

    @Rule("2.7")
    static void aFloodIsHeldBackAndAllArrivesLater(Rig rig) {
        int headers = 100;
        int sendLimit = 256;
        Rig.Pair pair = rig.pair(
                options -> options.set(Settings.SEND_LIMIT, sendLimit),
                options -> options.set(Settings.UNEXPECTED_HEADERS, headers).set(Settings.UNEXPECTED_BYTES, 1 << 20));
        Side a = pair.a();
        a.reach(pair.b());
        int accepted = rig.postUntilFull(
                headers + HEADERS_FOR_EACH_PEER + sendLimit, i -> a.endpoint().inject(a.peer(), payload(i, SMALL)));
        assertThat(accepted).isPositive();
        IntStream.range(0, accepted).forEach(i -> pair.b().expect(payload(i, SMALL)));
        a.reach(pair.b());
    }

    @Rule("2.7")
    @Needs(
            value = {TAGGED, PEEK},
            depth = 40)
    static void payloadsBeyondTheBudgetWaitWithTheSender(Rig rig) {
        int length = 60_000;
        Rig.Pair pair = rig.pair(options -> options, options -> options.set(Settings.UNEXPECTED_BYTES, 4 * length));
        List<Op> sends = IntStream.range(0, 40)
                .mapToObj(tag -> pair.a().sendTagged(payload(tag, length), tag))
                .toList();
        pair.b().awaitUnexpected(39);
        rig.settle();
        assertThat(sends.stream().filter(Op::isDone).count())
                .as("payloads that left")
                .isLessThanOrEqualTo(4);
        IntStream.range(0, 40).forEach(i -> pair.b().expectTagged(payload(39 - i, length), 39 - i, 0));
        sends.forEach(Op::ok);
    }

    @Rule("2.7")
    @Needs(value = RMA, depth = 1000)
    static void rmaPassesSendsThatAreHeldBack(Rig rig) {
        Rig.Pair pair = rig.pair(options -> options, options -> options.set(Settings.UNEXPECTED_HEADERS, 0));
        Side a = pair.a();
        a.reach(pair.b());
        int accepted = rig.postUntilFull(999, i -> a.endpoint().inject(a.peer(), blank(0)));
        RemoteRegion region = pair.b().host().allocate(LARGE).remote();
        a.write(region, 0, payload(1, LARGE)).ok();
        Side.expect(payload(1, LARGE), into -> a.read(region, 0, into));
        IntStream.range(0, accepted).forEach(i -> pair.b().expect(blank(0)));
    }

    @Rule("2.6")
    @Needs(value = TAGGED, when = Needs.When.MANUAL, depth = 2)
    static void aSmallMessagePassesALargeOneInFlight(Rig rig, Side a, Side b) {
        int length = 48 << 20;
        ByteBuffer into = blank(length);
        Op large = b.receiveTagged(into, 1, 0);
        a.sendTagged(blank(length).put(0, (byte) 1), 1);
        rig.until("the first byte", () -> into.get(0) == 1);
        a.reach(b);
        assertThat(large.isDone()).as("the large message arrived first").isFalse();
        large.ok();
    }

    @Rule({"2.1", "3.8"})
    @Needs(depth = WINDOW)
    static void windowsOfLargeMessagesStreamBetweenTwoThreads(Rig rig, Side a, Side b) {
        int length = 1 << 20;
        ByteBuffer from = Payloads.fill(ByteBuffer.allocateDirect(length), 1);
        ByteBuffer into = ByteBuffer.allocateDirect(length);
        Stream.of(
                        rig.lend(a.host(), () -> stream(a, op -> a.endpoint().send(a.peer(), from, op))),
                        rig.lend(b.host(), () -> stream(b, op -> b.endpoint().receive(into, op))))
                .forEach(Rig.Task::join);
        assertSameBytes(into, from);
    }

    private static void stream(Side side, Predicate<Op> post) throws InterruptedException {
        Host host = side.host();
        for (int round = 0; round < 3; round++) {
            List<Op> window =
                    Stream.generate(() -> new Op(side.rig())).limit(WINDOW).toList();
            for (Op op : window) {
                while (!post.test(op)) {
                    host.completions.await(host, Rig.FOR_EVER);
                }
            }
            while (!window.stream().allMatch(Op::isDone)) {
                host.completions.await(host, Rig.FOR_EVER);
            }
            window.forEach(Op::ok);
        }
    }

    @Rule("3.12")
    @Needs(RMA)
    static void anIgnoredEventQueueKeepsTheNewest(Rig rig, Side a, Side b) {
        RemoteRegion region = b.host().allocate(8).remote();
        a.write(new RemoteRegion(~region.key(), 8), 0, blank(1), 0, Options.INJECT);
        for (int i = 0; i < EventQueue.MAX_UNREAD_EVENTS; i++) {
            a.write(region, 8, blank(1), 0, Options.INJECT);
        }
        a.flush().ok();
        assertThat(Stream.generate(a.endpoint().events()::poll).takeWhile(Objects::nonNull))
                .hasSize(EventQueue.MAX_UNREAD_EVENTS)
                .containsOnly(new Event.InjectFailed(a.peer(), Status.OUT_OF_RANGE));
    }

    @Rule("3.11")
    @Needs(
            value = {RMA, REMOTE_CQ_DATA},
            depth = 64)
    static void unreadRemoteWritesHoldTheWriterBack(Rig rig) {
        Rig.Pair pair = rig.pair(
                options -> options.set(Settings.SEND_LIMIT, 64),
                options -> options.set(Settings.UNEXPECTED_HEADERS, 0));
        Side a = pair.a();
        Side b = pair.b();
        RemoteRegion region = b.host().allocate(8).remote();
        a.reach(b);
        b.host().polled = false;
        int accepted = rig.postUntilFull(20_000, i -> {
            // The event queue drives the target without reading its completions.
            assertThat(b.endpoint().events().poll()).isNull();
            return rig.tryPost(op -> a.endpoint().rma().writeWithData(a.peer(), region, 0, blank(8), i, op)) != null;
        });
        b.host().polled = true;
        assertThat(IntStream.range(0, accepted)
                        .map(i -> (int) b.nextRemoteWrite().data().orElseThrow())
                        .sorted()
                        .toArray())
                .isNotEmpty()
                .isEqualTo(IntStream.range(0, accepted).toArray());
    }
}
