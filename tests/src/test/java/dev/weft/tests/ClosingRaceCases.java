package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.CompletionHandler;
import dev.weft.Counter;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.EventQueue;
import dev.weft.FabricException;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.SharedReceiveQueue;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Each kind of object is closed by two threads at once, while others post, poll and wait on both sides. */
abstract class ClosingRaceCases extends FaultCases {
    private static final int ROUNDS = 4;

    private static final List<Function<Party, AutoCloseable>> TARGETS = List.of(
            party -> party.endpoint,
            party -> party.host.completions,
            party -> party.events,
            party -> party.counter,
            party -> party.receives,
            party -> party.region,
            party -> party.host.domain,
            party -> party.host.fabric,
            party -> () -> party.endpoint.peers().remove(party.peer));

    /** What users handed in, which nothing may keep once its operations have ended. */
    private final Queue<Reference<Object>> lent = new ConcurrentLinkedQueue<>();

    private final List<Party> closed = new ArrayList<>();

    ClosingRaceCases(Subject subject) {
        super(subject);
    }

    /** One side, with its objects and its threads. */
    private final class Party {
        final Host host;
        final EventQueue events;
        final Counter counter;
        final SharedReceiveQueue receives;
        final MemoryRegion region;
        final Endpoint endpoint;
        final Queue<AtomicInteger> accepted = new ConcurrentLinkedQueue<>();
        final AtomicInteger completed = new AtomicInteger();
        final CompletionHandler handler = completion -> {
            ((AtomicInteger) completion.context()).incrementAndGet();
            completed.incrementAndGet();
        };
        Peer peer;

        Party(Host host) {
            this.host = host;
            events = host.domain.openEventQueue();
            counter = host.domain.openCounter();
            receives = host.domain.openReceiveQueue(host.completions);
            region = host.domain.allocate(2 * LARGE, REMOTE_READ, REMOTE_WRITE);
            endpoint = host.domain.openEndpoint(
                    host.options().events(events).count(counter, Operation.SEND).sharing(receives));
        }

        Stream<Rig.Task> start(Party other, long seed) {
            peer = endpoint.peers().insert(other.endpoint.address());
            RemoteRegion remote = other.region.remote();
            return Stream.<Executable>of(
                            () -> post(remote, new Random(seed)),
                            () -> repeat(() -> {
                                host.completions.poll(handler);
                                Thread.sleep(1);
                            }),
                            () -> repeat(() -> host.completions.await(handler, Rig.FOR_EVER)),
                            () -> repeat(() -> events.await(Rig.FOR_EVER)),
                            () -> repeat(() -> {
                                counter.await(Long.MAX_VALUE, Rig.FOR_EVER);
                                counter.errors();
                            }))
                    .map(rig::start);
        }

        /** Only closing ends it: the exception that it must bring is the one that a call may throw. */
        private void repeat(Executable call) throws Throwable {
            try {
                while (true) {
                    call.execute();
                }
            } catch (IllegalStateException e) {
                assertThat(e).hasMessageContaining("closed");
            }
        }

        private void post(RemoteRegion remote, Random random) throws Throwable {
            byte[] array = new byte[LARGE];
            ByteBuffer direct = ByteBuffer.allocateDirect(LARGE);
            lent.addAll(List.of(new WeakReference<>(array), new WeakReference<>(direct)));
            List<ByteBuffer> buffers = List.of(ByteBuffer.wrap(array), direct, region.buffer(LARGE, LARGE));
            repeat(() -> {
                ByteBuffer buffer = buffers.get(random.nextInt(3)).slice(0, random.nextInt(4) == 0 ? LARGE : SMALL);
                AtomicInteger context = new AtomicInteger();
                boolean taken = switch (random.nextInt(8)) {
                    case 0, 1 -> endpoint.send(peer, buffer, context);
                    case 2 -> receives.receive(buffer, context);
                    case 3 -> endpoint.receive(peer, buffer, context);
                    case 4 -> endpoint.rma().write(peer, remote, 0, buffer, context);
                    case 5 -> endpoint.rma().read(peer, remote, 0, buffer, context);
                    case 6 -> endpoint.atomics().fetchAdd(peer, remote, 0, 1, context);
                    default -> endpoint.send(peer, buffer, 0, SMALL, 0, Options.after(counter, 20), context);
                };
                if (taken) {
                    accepted.add(context);
                    lent.add(new WeakReference<>(context));
                } else {
                    Thread.sleep(1);
                }
            });
        }
    }

    /** Close may report what it could not deliver. */
    private static void closeAllowingLoss(AutoCloseable target) throws Exception {
        try {
            target.close();
        } catch (FabricException e) {
            assertThat(e).hasMessageStartingWith("closed, but could not deliver");
        }
    }

    @Test
    @Rule({"3.10", "1.1", "1.2", "6.1", "6.2"})
    void closingAnythingUnderOtherThreadsEndsTheirCallsAndFreesTheirBuffers() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            Progress progress = round % 2 == 0 ? Progress.AUTO : Progress.MANUAL;
            for (Function<Party, AutoCloseable> target : TARGETS) {
                closed.addAll(race(progress, target, random));
            }
        }
        rig.until("the users' buffers and contexts to be collected, though the closed objects are kept", () -> {
            System.gc();
            return lent.stream().allMatch(reference -> reference.refersTo(null));
        });
        assertThat(closed).hasSize(2 * ROUNDS * TARGETS.size());
    }

    private List<Party> race(Progress progress, Function<Party, AutoCloseable> target, Random random) {
        var info = Subject.find(
                EndpointType.RDM,
                subject.hints()
                        .progress(progress)
                        .set(Settings.SEND_LIMIT, 64)
                        .set(Settings.RECEIVE_LIMIT, 64)
                        .set(Settings.LINGER, Duration.ofMillis(20)));
        Party a = new Party(new Host(info));
        Party b = new Party(new Host(info));
        List<Rig.Task> tasks = Stream.concat(a.start(b, random.nextLong()), b.start(a, random.nextLong()))
                .toList();
        int moment = 1 << random.nextInt(6);
        rig.until("some traffic", () -> a.accepted.size() >= moment && !b.accepted.isEmpty());
        AutoCloseable closing = target.apply(a);
        closeAtOnce(closing, closing);
        rig.settle();
        closeAtOnce(a.host.fabric, b.host.fabric);
        tasks.forEach(Rig.Task::join);
        for (Party party : List.of(a, b)) {
            assertThat(party.accepted).as("each operation's completions").allMatch(count -> count.get() == 1);
            assertThat(party.completed).hasValue(party.accepted.size());
            party.accepted.clear();
        }
        return List.of(a, b);
    }

    private void closeAtOnce(AutoCloseable... targets) {
        Stream.of(targets)
                .map(target -> rig.start(() -> closeAllowingLoss(target)))
                .toList()
                .forEach(Rig.Task::join);
    }
}
