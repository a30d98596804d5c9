package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.Capability.ATOMIC;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.RMA_EVENT;
import static dev.weft.Capability.TRIGGER;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Counter;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.RegionOptions;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Counters, and the operations that they start. */
final class CounterCases {
    private CounterCases() {}

    @Rule("3.4")
    static void aCounterCountsEveryKindOfSendAndReceive(Rig rig) {
        Host from = rig.host();
        Host to = rig.host();
        Counter sends = from.domain.openCounter();
        Counter receives = to.domain.openCounter();
        Rig.Pair pair = rig.join(
                from,
                from.options().count(sends, Operation.SEND),
                to,
                to.options().count(receives, Operation.RECEIVE));
        for (Options options : List.of(Options.NONE, Options.INJECT, Options.QUIET, Options.DELIVERY_COMPLETE)) {
            pair.a().send(payload(1, SMALL), options);
            pair.b().expect(payload(1, SMALL));
        }
        pair.a().send(blank(LARGE));
        pair.b().receive(blank(1)).endsAs(Status.TRUNCATED);
        pair.b().reach(pair.a());
        assertCounts(rig, sends, 5, 0);
        assertCounts(rig, receives, 4, 1);
        receives.set(10);
        receives.add(2);
        assertCounts(rig, receives, 12, 0);
    }

    @Rule("3.4")
    @Needs({RMA, ATOMIC, RMA_EVENT})
    static void remoteWritesAreCountedByEndpointAndByRegion(Rig rig) {
        Host from = rig.host();
        Host to = rig.host();
        Counter started = from.domain.openCounter();
        Counter atEndpoint = to.domain.openCounter();
        Counter atRegion = to.domain.openCounter();
        Side a = rig.join(
                        from,
                        from.options().count(started, Operation.READ, Operation.WRITE, Operation.ATOMIC),
                        to,
                        to.options().count(atEndpoint, Operation.REMOTE_WRITE))
                .a();
        RegionOptions counted = RegionOptions.of(REMOTE_READ, REMOTE_WRITE).countWrites(atRegion);
        for (MemoryRegion region : List.of(to.domain.allocate(LARGE, counted), to.allocate(LARGE))) {
            a.write(region.remote(), 0, blank(LARGE)).ok();
            a.write(region.remote(), 0, blank(8), 0, Options.INJECT);
            a.fetchAdd(region.remote(), 0, 1).ok();
            a.read(region.remote(), 0, blank(8)).ok();
        }
        a.read(to.allocate(8).remote(), 8, blank(8)).endsAs(Status.OUT_OF_RANGE);
        assertCounts(rig, started, 8, 1);
        assertCounts(rig, atEndpoint, 6, 0);
        assertCounts(rig, atRegion, 3, 0);
    }

    @Rule({"3.4", "3.8"})
    @Needs({RMA, RMA_EVENT})
    static void aWaitEndsOnceTheWrittenBytesAreInPlace(Rig rig, Side a, Side b) throws InterruptedException {
        Counter counter = b.host().domain.openCounter();
        MemoryRegion region =
                b.host().domain.allocate(LARGE, RegionOptions.of(REMOTE_WRITE).countWrites(counter));
        RemoteRegion remote = region.remote();
        assertThat(counter.await(1, Duration.ofMillis(2))).isFalse();
        assertThat(counter.await(0, Rig.FOR_EVER)).isTrue();
        Rig.Task waiter = rig.lend(b.host(), () -> {
            assertThat(counter.await(2, Rig.FOR_EVER)).isTrue();
            assertSameBytes(region.buffer(), payload(2, LARGE));
        });
        a.write(remote, 0, payload(1, LARGE));
        a.write(remote, 0, payload(2, LARGE));
        waiter.join();
    }

    @Rule("3.4")
    static void aWaitEndsForAFailureThatWasNotYetReported(Rig rig) throws InterruptedException {
        Host from = rig.host();
        Host to = rig.host();
        Counter counter = to.domain.openCounter();
        Rig.Pair pair = rig.join(from, from.options(), to, to.options().count(counter, Operation.RECEIVE));
        pair.b().receive(blank(1));
        Rig.Task waiter =
                rig.lend(to, () -> assertThat(counter.await(1, Rig.FOR_EVER)).isFalse());
        pair.a().send(blank(2));
        waiter.join();
        pair.a().send(blank(2));
        pair.b().receive(blank(1)).endsAs(Status.TRUNCATED);
        assertThat(counter.await(1, Rig.FOR_EVER)).isFalse();
        assertCounts(rig, counter, 0, 2);
    }

    @Rule("3.5")
    @Needs(value = TRIGGER, depth = 4)
    static void triggersStartByThresholdAndThenInTheOrderPosted(Rig rig, Side a, Side b) {
        Counter counter = a.host().domain.openCounter();
        ByteBuffer late = blank(SMALL);
        Op last = a.send(late, Options.after(counter, 9));
        a.send(payload(2, SMALL), Options.after(counter, 2));
        a.send(payload(3, SMALL), Options.after(counter, 2));
        a.send(payload(1, SMALL), Options.after(counter, 1));
        counter.add(2);
        IntStream.rangeClosed(1, 3).forEach(seed -> b.expect(payload(seed, SMALL)));
        last.staysPending();
        Payloads.fill(late, 4);
        counter.set(9);
        b.expect(payload(4, SMALL));
        a.send(payload(5, SMALL), Options.after(counter, 9));
        b.expect(payload(5, SMALL));
    }

    @Rule("3.5")
    @Needs({TRIGGER, RMA})
    static void aReceiveCanTriggerAWriteOfWhatItReceived(Rig rig) {
        Host from = rig.host();
        Host relay = rig.host();
        Counter received = relay.domain.openCounter();
        Rig.Pair pair = rig.join(from, from.options(), relay, relay.options().count(received, Operation.RECEIVE));
        MemoryRegion echo = from.allocate(LARGE);
        ByteBuffer buffer = blank(LARGE);
        pair.b().receive(buffer);
        Op write = pair.b().write(echo.remote(), 0, buffer, 0, Options.after(received, 1));
        pair.a().send(payload(1, LARGE));
        write.ok();
        assertSameBytes(echo.buffer(), payload(1, LARGE));
    }

    @Rule({"3.5", "3.3", "2.7"})
    @Needs(value = TRIGGER, depth = 101)
    static void aFlushWaitsForTriggeredSendsThatThePeerHoldsBack(Rig rig) {
        Rig.Pair pair = rig.pair(options -> options, options -> options.set(Settings.UNEXPECTED_HEADERS, 0));
        Side a = pair.a();
        Counter counter = a.host().domain.openCounter();
        List<Op> sends = IntStream.range(0, 100)
                .mapToObj(i -> a.send(payload(i, SMALL), Options.after(counter, 1)))
                .toList();
        a.reach(pair.b());
        counter.add(1);
        Op flush = a.flush();
        flush.staysPending();
        IntStream.range(0, 100).forEach(i -> pair.b().expect(payload(i, SMALL)));
        sends.forEach(Op::ok);
        flush.ok();
    }

    @Rule({"3.5", "2.11", "6.2"})
    @Needs(value = TRIGGER, depth = 3)
    static void aWaitingTriggerEndsByCancelOrByEitherClose(Rig rig, Side a, Side b) {
        Counter closing = a.host().domain.openCounter();
        Counter staying = a.host().domain.openCounter();
        Op cancelled = a.send(blank(1), Options.after(staying, 1));
        Op orphaned = a.send(blank(2), Options.after(closing, 1));
        Op outlived = a.send(blank(3), Options.after(staying, 2));
        assertThat(a.endpoint().cancel(cancelled)).isTrue();
        closing.close();
        staying.add(1);
        cancelled.endsAs(Status.CANCELLED);
        orphaned.endsAs(Status.CANCELLED);
        a.reach(b);
        a.close();
        staying.add(1);
        outlived.endsAs(Status.CANCELLED);
    }

    private static void assertCounts(Rig rig, Counter counter, long successes, long errors) {
        rig.until("a count of " + successes, () -> counter.value() >= successes && counter.errors() >= errors);
        rig.settle();
        assertThat(List.of(counter.value(), counter.errors())).containsExactly(successes, errors);
    }
}
