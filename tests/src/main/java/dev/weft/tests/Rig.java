package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.ConnectionRequest;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.Fabric;
import dev.weft.Info;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/**
 * The hosts of one case, all driven by the case's thread: every wait polls each of them, as manual progress needs.
 * Closing it checks that each accepted operation has completed.
 */
final class Rig implements AutoCloseable {
    static final Duration SHORT_TIMEOUT = Duration.ofMillis(100);

    /** So long that a wait which ends only by it fails the case. */
    static final Duration FOR_EVER = Duration.ofHours(1);

    private static final int SPINS_BEFORE_PARKING = 200;
    private static final int SHORT_PARKS = 1000;
    private static final long SHORT_PARK_NS = 50_000;
    private static final long LONG_PARK_NS = 2_000_000;
    private static final long SETTLE_NS = 3_000_000;

    record Pair(Side a, Side b) {}

    final Info info;
    final String route;

    /** Whether the endpoints are the fabric's own, with no engine above them. */
    final boolean raw;

    private final Duration patience;
    private final List<Host> hosts = new ArrayList<>();
    private final List<Op> accepted = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();

    Rig(Info info, String route, Duration patience) {
        this(info, route, false, patience);
    }

    Rig(Info info, String route, boolean raw, Duration patience) {
        this.info = info;
        this.route = route;
        this.raw = raw;
        this.patience = patience;
    }

    boolean has(Capability capability) {
        return info.offer().capabilities().contains(capability);
    }

    boolean is(EndpointType type) {
        return info.offer().type() == type;
    }

    Host host() {
        return host(info);
    }

    Host host(Info offered) {
        Host host = new Host(offered);
        hosts.add(host);
        return host;
    }

    Pair pair() {
        return pair(options -> options, options -> options);
    }

    Pair pair(UnaryOperator<EndpointOptions> forA, UnaryOperator<EndpointOptions> forB) {
        Host a = host();
        Host b = host();
        return join(a, forA.apply(a.options()), b, forB.apply(b.options()));
    }

    /** Opens an endpoint on each host. MSG endpoints are connected; others only know each other's addresses. */
    Pair join(Host a, EndpointOptions forA, Host b, EndpointOptions forB) {
        if (!is(EndpointType.MSG)) {
            Endpoint first = a.domain.openEndpoint(forA);
            Endpoint second = b.domain.openEndpoint(forB);
            return new Pair(side(a, first, second.address()), side(b, second, first.address()));
        }
        try (EventQueue requests = b.domain.openEventQueue()) {
            Endpoint client = a.domain.connect(forA, b.domain.listen(requests).address());
            Endpoint server = nextEvent(requests, ConnectionRequest.class).accept(forB);
            nextEvent(client.events(), Event.Connected.class);
            nextEvent(server.events(), Event.Connected.class);
            return new Pair(side(a, client), side(b, server));
        }
    }

    Side side(Host host, Endpoint endpoint, Address peer) {
        return new Side(this, host, endpoint, endpoint.peers().insert(peer));
    }

    Side side(Host host, Endpoint connected) {
        return new Side(this, host, connected, connected.peer());
    }

    /** A new endpoint, on a host of its own, that is aimed at this address. */
    Side dial(Address address, UnaryOperator<EndpointOptions> change) {
        Host host = host();
        EndpointOptions options = change.apply(host.options());
        return is(EndpointType.MSG)
                ? side(host, host.domain.connect(options, address))
                : side(host, host.domain.openEndpoint(options), address);
    }

    /** An address at which something listened a moment ago. */
    Address vacantAddress() {
        try (Fabric fabric = info.openFabric()) {
            Domain domain = fabric.openDomain();
            return is(EndpointType.MSG)
                    ? domain.listen(domain.openEventQueue()).address()
                    : domain.openEndpoint(domain.openCompletionQueue()).address();
        }
    }

    Path file(ByteBuffer content) throws IOException {
        Path file = Files.createTempFile("weft-kit", null);
        files.add(file);
        return Files.write(file, Payloads.copy(content).array());
    }

    /** Retries a post until it is accepted. */
    Op post(Predicate<Op> call) {
        return await("room for a post (1.3)", () -> tryPost(call));
    }

    /** Posts once; null if it was full. */
    @Nullable
    Op tryPost(Predicate<Op> call) {
        Op op = new Op(this);
        if (!call.test(op)) {
            op.whenDone(result -> {
                throw new AssertionError("rule 1.3: a refused post completed: " + result);
            });
            return null;
        }
        accepted.add(op);
        return op;
    }

    /** Posts until it is full and stays so, and returns how many were accepted. */
    int postUntilFull(int bound, IntPredicate call) {
        int count = 0;
        for (int before = -1; before != count; settle()) {
            before = count;
            while (call.test(count)) {
                assertThat(++count).as("posts accepted with no sign of a limit").isLessThanOrEqualTo(bound);
            }
        }
        return count;
    }

    <E extends Event> E nextEvent(EventQueue queue, Class<E> type) {
        Event event = await("an event " + type.getSimpleName(), queue::poll);
        assertThat(event).isInstanceOf(type);
        return type.cast(event);
    }

    void until(String what, BooleanSupplier condition) {
        await(what, () -> condition.getAsBoolean() ? what : null);
    }

    <T> T await(String what, Supplier<@Nullable T> attempt) {
        long deadlineNs = System.nanoTime() + patience.toNanos();
        for (int idleRounds = 0; ; ) {
            T value = attempt.get();
            if (value != null) {
                return value;
            }
            if (System.nanoTime() - deadlineNs > 0) {
                throw new AssertionError("waited " + patience.toMillis() + " ms in vain for " + what);
            }
            idleRounds = pollHosts() > 0 ? 0 : idleRounds + 1;
            if (idleRounds > SPINS_BEFORE_PARKING) {
                LockSupport.parkNanos(idleRounds > SHORT_PARKS ? LONG_PARK_NS : SHORT_PARK_NS);
            }
        }
    }

    private int pollHosts() {
        int count = 0;
        for (Host host : hosts) {
            count += host.polled ? host.poll() : 0;
        }
        return count;
    }

    /** Gives what must not happen a chance to. A slow machine can only make this miss a fault, never invent one. */
    void settle() {
        pollFor(Duration.ofNanos(SETTLE_NS));
    }

    void pollFor(Duration time) {
        long endNs = System.nanoTime() + time.toNanos();
        until("time to pass", () -> System.nanoTime() - endNs > 0);
    }

    /** Hands a host to a new thread, until the task is joined. */
    Task lend(Host host, Executable work) {
        host.polled = false;
        return new Task(work, () -> host.polled = true);
    }

    Task start(Executable work) {
        return new Task(work, () -> {});
    }

    /** Work on a thread of its own. */
    final class Task {
        final Thread thread;
        private final Runnable afterwards;
        private volatile boolean done;
        private volatile @Nullable Throwable failure;

        private Task(Executable work, Runnable afterwards) {
            this.afterwards = afterwards;
            thread = new Thread(
                    () -> {
                        failure = catchThrowable(work::execute);
                        done = true;
                    },
                    "weft-kit-task");
            thread.setDaemon(true);
            thread.start();
        }

        boolean isDone() {
            return done;
        }

        /** Polls the other hosts until the work ends, and throws if it did. */
        void join() {
            until("another thread's call to return", this::isDone);
            afterwards.run();
            if (failure != null) {
                throw new AssertionError("on another thread: " + failure, failure);
            }
        }
    }

    /** Closes the hosts all at once, since each waits for the others' goodbyes. */
    @Override
    public void close() throws IOException {
        List<Host> closing = List.copyOf(hosts);
        hosts.clear();
        try {
            closing.stream().map(host -> start(host::close)).toList().forEach(Task::join);
        } finally {
            for (Path file : files) {
                Files.delete(file);
            }
        }
        assertThat(accepted.stream().filter(Op::owesCompletion).count())
                .as("rule 1.1: accepted operations that never completed")
                .isZero();
        assertThat(closing.stream().flatMap(host -> host.remoteWrites.stream()))
                .as("rule 4.6: remote writes' completions that the case did not expect")
                .isEmpty();
    }
}
