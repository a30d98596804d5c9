package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.CompletionQueue;
import dev.weft.Counter;
import dev.weft.EventQueue;
import dev.weft.Settings;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.function.Executable;

/** Polls, handlers and waits. Cancelled receives make completions with no traffic, so that these suit any endpoint. */
final class QueueCases {
    private QueueCases() {}

    @Rule("3.6")
    @Needs(on = Needs.Scope.RELIABLE)
    static void endpointsShareAQueue(Rig rig) {
        Host host = rig.host();
        Rig.Pair first = rig.join(host, host.options(), host, host.options());
        Rig.Pair second = rig.join(host, host.options(), host, host.options());
        Op unrelated = second.b().receive(blank(SMALL));
        first.a().reach(first.b());
        assertThat(unrelated.isDone()).isFalse();
        first.a().close();
        second.a().send(blank(SMALL)).ok();
        unrelated.ok();
    }

    @Rule("3.6")
    @Needs(on = Needs.Scope.ALL, depth = 5)
    static void aPollKeepsToItsLimit(Rig rig, Side a, Side b) {
        List<Op> ready = cancelledReceives(a, 5);
        assertThat(a.host().completions.poll(a.host(), 2)).isEqualTo(2);
        assertThat(ready).filteredOn(Op::isDone).hasSize(2);
        assertThat(a.host().poll()).isEqualTo(3);
        assertThat(a.host().poll()).isZero();
    }

    @Rule("3.7")
    @Needs(on = Needs.Scope.ALL, depth = 5)
    static void aHandlerThatThrowsLosesNoOtherCompletion(Rig rig, Side a, Side b) {
        List<Op> ready = cancelledReceives(a, 5);
        RuntimeException thrown = new UnsupportedOperationException("from the handler");
        ready.get(1).whenDone(result -> {
            throw thrown;
        });
        assertThatThrownBy(a.host()::poll).isSameAs(thrown);
        ready.forEach(op -> op.endsAs(Status.CANCELLED));
        cancelledReceives(a, 5).forEach(op -> op.endsAs(Status.CANCELLED));
    }

    @Rule("3.7")
    @Needs(on = Needs.Scope.ALL, depth = 3)
    static void aHandlerMayPollAndKeepsItsView(Rig rig, Side a, Side b) {
        List<Op> ready = cancelledReceives(a, 3);
        Thread caller = Thread.currentThread();
        a.host().completions.poll(completion -> {
            Object context = completion.context();
            a.host().onCompletion(completion);
            a.host().poll();
            assertThat(completion.context()).isSameAs(context);
            assertThat(Thread.currentThread()).isSameAs(caller);
        });
        assertThat(ready).allMatch(Op::isDone);
    }

    @Rule("3.7")
    @Needs(depth = 2)
    static void aHandlerMayPost(Rig rig, Side a, Side b) {
        ByteBuffer buffer = blank(SMALL);
        b.receive(buffer)
                .whenDone(result -> assertThat(rig.tryPost(op -> b.endpoint().send(b.peer(), buffer, op)))
                        .isNotNull());
        a.send(payload(1, SMALL));
        a.expect(payload(1, SMALL));
    }

    @Rule({"3.7", "6.2"})
    @Needs(on = Needs.Scope.ALL, depth = 2)
    static void aHandlerMayCloseItsEndpoint(Rig rig, Side a, Side b) {
        Op pending = a.receive(blank(1));
        cancelledReceives(a, 1).getFirst().whenDone(result -> a.endpoint().close());
        rig.lend(a.host(), a.host()::poll).join();
        pending.endsAs(Status.CANCELLED);
    }

    @Rule("3.7")
    @Needs(on = Needs.Scope.ALL, when = Needs.When.THREAD_SAFE, depth = 2)
    static void aHandlerHoldsNoLock(Rig rig, Side a, Side b) {
        Op pending = a.receive(blank(1));
        cancelledReceives(a, 1)
                .getFirst()
                .whenDone(
                        result -> rig.start(() -> a.endpoint().cancel(pending)).join())
                .await();
        pending.endsAs(Status.CANCELLED);
    }

    @Rule("3.8")
    @Needs(on = Needs.Scope.ALL)
    static void anIdleWaitTakesItsTime(Rig rig, Side a, Side b) throws InterruptedException {
        Duration timeout = Duration.ofMillis(5);
        long startNs = System.nanoTime();
        assertThat(a.host().completions.await(a.host(), timeout)).isZero();
        assertThat(a.endpoint().events().await(timeout)).isNull();
        assertThat(System.nanoTime() - startNs).isGreaterThanOrEqualTo(2 * timeout.toNanos());
        assertThat(a.host().completions.await(a.host(), Duration.ZERO)).isZero();
        cancelledReceives(a, 1);
        assertThat(a.host().completions.await(a.host(), Duration.ofSeconds(Long.MAX_VALUE)))
                .isOne();
    }

    @Rule("3.8")
    @Needs(on = Needs.Scope.ALL)
    static void wakeupEndsTheWaitInProgressOrTheNext(Rig rig, Side a, Side b) {
        CompletionQueue completions = a.host().completions;
        EventQueue events = a.endpoint().events();
        Map.<Runnable, Executable>of(
                        completions::wakeup,
                        () -> assertThat(completions.await(a.host(), Rig.FOR_EVER))
                                .isZero(),
                        events::wakeup,
                        () -> assertThat(events.await(Rig.FOR_EVER)).isNull())
                .forEach((wakeup, wait) -> {
                    wakeup.run();
                    rig.lend(a.host(), wait).join();
                    Rig.Task waiter = rig.lend(a.host(), wait);
                    rig.settle();
                    assertThat(waiter.isDone())
                            .as("a wait ended by a spent wakeup")
                            .isFalse();
                    wakeup.run();
                    waiter.join();
                });
    }

    @Rule("3.8")
    static void anInterruptEndsAWaitAndBreaksNothing(Rig rig, Side a, Side b) {
        a.reach(b);
        Counter counter = a.host().domain.openCounter();
        for (ThrowingCallable wait : List.<ThrowingCallable>of(
                () -> {
                    // Room after the connection's "full" may end one wait early.
                    while (a.host().completions.await(a.host(), Rig.FOR_EVER) == 0) {}
                },
                () -> a.endpoint().events().await(Rig.FOR_EVER),
                () -> counter.await(1, Rig.FOR_EVER))) {
            Rig.Task waiter =
                    rig.lend(a.host(), () -> assertThatThrownBy(wait).isInstanceOf(InterruptedException.class));
            rig.settle();
            waiter.thread.interrupt();
            waiter.join();
        }
        b.reach(a);
        a.assertNoEvent();
    }

    @Rule("3.8")
    static void anInterruptedThreadCanStillPostAndPoll(Rig rig, Side a, Side b) {
        Thread.currentThread().interrupt();
        try {
            a.reach(b);
            b.reach(a);
        } finally {
            assertThat(Thread.interrupted()).as("the interrupt is kept").isTrue();
        }
        a.assertNoEvent();
    }

    @Rule("3.8")
    static void aSleepingWaitWakesForAMessage(Rig rig, Side a, Side b) {
        for (int length : new int[] {SMALL, SMALL, LARGE}) {
            Op receive = b.receive(blank(length));
            Rig.Task waiter = rig.lend(b.host(), () -> {
                while (!receive.isDone()) {
                    b.host().completions.await(b.host(), Rig.FOR_EVER);
                }
            });
            rig.settle();
            a.send(blank(length));
            waiter.join();
            receive.ok();
        }
    }

    @Rule("3.8")
    static void aWaitEndsWhenRoomAppears(Rig rig) {
        int count = 300;
        Rig.Pair pair = rig.pair(
                options -> options.set(Settings.SEND_LIMIT, 8), options -> options.set(Settings.UNEXPECTED_HEADERS, 0));
        Side a = pair.a();
        Rig.Task sender = rig.lend(a.host(), () -> {
            for (int i = 0; i < count; i++) {
                while (!a.endpoint().inject(a.peer(), payload(i, 8))) {
                    assertThat(a.host().completions.await(a.host(), Rig.FOR_EVER))
                            .isZero();
                }
            }
            a.endpoint().close();
        });
        rig.settle();
        IntStream.range(0, count).forEach(i -> pair.b().expect(payload(i, 8)));
        sender.join();
    }

    private static List<Op> cancelledReceives(Side side, int count) {
        List<Op> receives =
                Stream.generate(() -> side.receive(blank(1))).limit(count).toList();
        receives.forEach(receive -> assertThat(side.endpoint().cancel(receive)).isTrue());
        return receives;
    }
}
