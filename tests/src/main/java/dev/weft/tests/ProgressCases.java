package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.Capability.ATOMIC;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.EventQueue;
import dev.weft.Options;
import dev.weft.RemoteRegion;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Who moves operations along, and many threads at once. */
final class ProgressCases {
    private static final int THREADS = 3;
    private static final int MESSAGES_FOR_EACH_THREAD = 150;

    private ProgressCases() {}

    @Rule("3.9")
    @Needs(when = Needs.When.AUTOMATIC, depth = 4)
    static void sendsLeaveThoughTheSenderNeverCallsAgain(Rig rig, Side a, Side b) {
        a.host().polled = false;
        for (int round = 0; round < 2; round++) {
            a.inject(payload(1, SMALL));
            a.inject(payload(2, SMALL));
            a.send(payload(3, LARGE), Options.QUIET);
            b.expect(payload(1, SMALL));
            b.expect(payload(2, SMALL));
            b.expect(payload(3, LARGE));
        }
    }

    @Rule("3.9")
    @Needs(
            value = {RMA, ATOMIC},
            when = Needs.When.AUTOMATIC)
    static void aTargetNeedsNoCodeRunning(Rig rig, Side a, Side b) {
        RemoteRegion region = b.host()
                .domain
                .register(ByteBuffer.allocateDirect(LARGE), REMOTE_READ, REMOTE_WRITE)
                .remote();
        b.host().polled = false;
        a.write(region, 0, payload(1, LARGE)).ok();
        Side.expect(payload(1, LARGE), into -> a.read(region, 0, into));
        assertThat(a.fetchAdd(region, 0, 1).ok().value())
                .isEqualTo(payload(1, 8).getLong());
    }

    @Rule("3.9")
    @Needs(when = Needs.When.MANUAL)
    static void theFirstSendLeavesAtOnceAndFlushWritesOutTheRest(Rig rig, Side a, Side b) {
        a.reach(b);
        b.reach(a);
        a.host().polled = false;
        a.host().poll();
        a.inject(payload(9, SMALL));
        b.expect(payload(9, SMALL));
        IntStream.range(0, 5).forEach(i -> a.inject(payload(i, SMALL)));
        a.endpoint().flush();
        IntStream.range(0, 5).forEach(i -> b.expect(payload(i, SMALL)));
    }

    @Rule("3.10")
    @Needs(value = TAGGED, when = Needs.When.THREAD_SAFE, depth = THREADS)
    static void threadsShareEndpointsAndQueues(Rig rig, Side a, Side b) {
        a.host().polled = false;
        b.host().polled = false;
        IntStream.range(0, THREADS)
                .mapToObj(tag -> rig.start(() -> {
                    for (int i = 0; i < MESSAGES_FOR_EACH_THREAD; i++) {
                        boolean forth = i % 2 == 0;
                        exchange(forth ? a : b, forth ? b : a, tag, payload(i + tag, i % 50 == 0 ? LARGE : i));
                    }
                }))
                .toList()
                .forEach(Rig.Task::join);
    }

    /** Uses the API directly, since the rig's waits belong to one thread. */
    private static void exchange(Side from, Side to, long tag, ByteBuffer message) {
        Op send = new Op(from.rig());
        Op receive = new Op(from.rig());
        ByteBuffer into = blank(message.remaining());
        for (BooleanSupplier step : List.<BooleanSupplier>of(
                () -> to.endpoint().tagged().receive(into, tag, receive),
                () -> from.endpoint().tagged().send(from.peer(), message, tag, send),
                () -> send.isDone() && receive.isDone())) {
            while (!step.getAsBoolean()) {
                if (from.host().poll() + to.host().poll() == 0) {
                    LockSupport.parkNanos(1);
                }
            }
        }
        send.ok();
        receive.ok();
        assertSameBytes(into, message);
    }

    @Rule({"3.10", "3.8"})
    @Needs(on = Needs.Scope.ALL, when = Needs.When.THREAD_SAFE)
    static void anotherThreadsCallEndsAWait(Rig rig, Side a, Side b) {
        Op receive = a.receive(blank(1));
        Rig.Task waiter = rig.lend(
                a.host(),
                () -> assertThat(a.host().completions.await(a.host(), Rig.FOR_EVER))
                        .isOne());
        rig.settle();
        assertThat(a.endpoint().cancel(receive)).isTrue();
        waiter.join();
    }

    @Rule({"3.10", "6.1"})
    @Needs(on = Needs.Scope.ALL, when = Needs.When.THREAD_SAFE)
    static void closingEndsOtherThreadsCalls(Rig rig, Side a, Side b) {
        Host host = a.host();
        EventQueue events = a.endpoint().events();
        host.polled = false;
        List<Rig.Task> tasks = Stream.<Executable>of(
                        () -> host.completions.await(host, Rig.FOR_EVER), () -> events.await(Rig.FOR_EVER), () -> {
                            Op op = new Op(rig);
                            a.endpoint().receive(blank(1), op);
                            a.endpoint().cancel(op);
                            LockSupport.parkNanos(1);
                        })
                .map(call -> rig.start(() -> assertThatIllegalStateException().isThrownBy(() -> {
                    while (true) {
                        call.execute();
                    }
                })))
                .toList();
        rig.settle();
        rig.start(host.domain::close).join();
        tasks.forEach(Rig.Task::join);
    }
}
