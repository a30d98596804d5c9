package dev.weft.tests;

import dev.weft.Address;
import dev.weft.Completion;
import dev.weft.CompletionQueue;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Fabric;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.Operation;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Status;
import dev.weft.Threading;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One endpoint of a {@link SoakWorker} and the thread that drives it, for one life. */
final class SoakNode {
    static final int MAX_BYTES = 600_000;

    private static final Duration IDLE_WAIT = Duration.ofMillis(20);
    private static final Duration STUCK = Duration.ofMinutes(5);

    /** What has been checked since the last report. */
    record Report(long operations, long bytes) {}

    private record Goal(int amount, List<Integer> lives, CompletableFuture<Report> reached) {}

    /** Another worker, as far as this one knows. */
    static final class Other {
        final int index;
        final Peer peer;

        /** The latest life that a message came from. */
        int life;

        /** The successes with that life, of each kind of traffic: two of messages, and two of memory. */
        final int[] successes = new int[4];

        private int blamedLife;
        private String blame = "";

        Other(int index, Peer peer) {
            this.index = index;
            this.peer = peer;
        }

        /** Notes a loss, which is right only if that life has been ended. */
        void blame(int lostLife, String what) {
            if (lostLife > blamedLife) {
                blamedLife = lostLife;
                blame = what;
            }
        }

        @Override
        public String toString() {
            return "worker " + index + " (life " + life + ", successes " + Arrays.toString(successes) + ")";
        }
    }

    final int index;
    final int life;
    final Random random;
    final Endpoint endpoint;
    final List<Other> others = new ArrayList<>();
    private final Fabric fabric;
    private final SoakMemory memory;
    private final List<Runnable> posters = new ArrayList<>();
    private final Set<Consumer<Completion>> pending = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Queue<ByteBuffer> spare = new ArrayDeque<>();
    private final ByteBuffer expected = ByteBuffer.allocate(MAX_BYTES);
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile Goal wanted;
    private volatile boolean closing;
    private Goal pursued;
    private long pursuedSinceNs;
    private long operations;
    private long bytes;

    SoakNode(Subject subject, List<Address> addresses, int index, int life, Random random) {
        this.index = index;
        this.life = life;
        this.random = random;
        Hints hints = subject.hints()
                .threading(random.nextBoolean() ? Threading.SAFE : Threading.DOMAIN)
                .progress(random.nextBoolean() ? Progress.AUTO : Progress.MANUAL)
                .set(Settings.SEND_LIMIT, 8 << random.nextInt(6))
                .set(Settings.UNEXPECTED_HEADERS, random.nextInt(2) * 1000)
                .set(Settings.UNEXPECTED_BYTES, random.nextInt(3) << 20);
        fabric = Subject.find(EndpointType.RDM, hints).openFabric();
        Domain domain = fabric.openDomain();
        memory = new SoakMemory(this, domain);
        endpoint = domain.openEndpoint(
                EndpointOptions.of(domain.openCompletionQueue()).bind(addresses.get(index)));
        for (int i = 0; i < addresses.size(); i++) {
            if (i != index) {
                others.add(new Other(i, endpoint.peers().insert(addresses.get(i))));
            }
        }
        posters.addAll(new SoakMessages(this).posters());
        posters.addAll(memory.posters());
        String name = "worker " + index + ", life " + life + ", " + subject + ", " + hints.progress();
        new Thread(this::run, name).start();
    }

    /** Reports once each kind of traffic has succeeded this often with each of these lives. */
    CompletableFuture<Report> work(int amount, List<Integer> lives) {
        Goal goal = new Goal(amount, lives, new CompletableFuture<>());
        wanted = goal;
        return goal.reached;
    }

    CompletableFuture<Void> close() {
        closing = true;
        return closed;
    }

    private void run() {
        CompletionQueue completions = endpoint.completions();
        try {
            while (!closing) {
                Collections.shuffle(posters, random); // Or the first would take all room.
                posters.forEach(Runnable::run);
                completions.await(this::complete, IDLE_WAIT);
                for (Event event; (event = endpoint.events().poll()) != null; ) {
                    check(!(event instanceof Event.Expired), event);
                }
                pursueGoal();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        try {
            fabric.close();
        } catch (FabricException e) {
            // What was sent to a dead peer, or to one that is closing too, could not be delivered.
        }
        while (!pending.isEmpty()) {
            completions.poll(this::complete); // It throws if an operation never completes.
        }
        closed.complete(null);
    }

    private void pursueGoal() {
        Goal goal = wanted;
        if (goal != null && !goal.equals(pursued)) {
            pursued = goal;
            pursuedSinceNs = System.nanoTime();
            others.forEach(other -> Arrays.fill(other.successes, 0));
        }
        if (goal == null || goal.reached.isDone()) {
            return;
        }
        boolean met = true;
        for (Other other : others) {
            int current = goal.lives.get(other.index);
            check(other.blamedLife < current, "worker " + other.index + " lives, but " + other.blame);
            met &= other.life == current && Arrays.stream(other.successes).allMatch(n -> n >= goal.amount);
        }
        if (met) {
            goal.reached.complete(new Report(operations, bytes));
            operations = 0;
            bytes = 0;
        } else if (System.nanoTime() - pursuedSinceNs > STUCK.toNanos()) {
            throw new AssertionError("stuck with " + pending.size() + " operations, toward " + others);
        }
    }

    /** Posts with a context that hears the outcome. Returns false if it was full. */
    boolean post(Predicate<Object> call, Consumer<Completion> onEnd) {
        boolean accepted = call.test(onEnd);
        check(!accepted || pending.add(onEnd), "a context is in use");
        return accepted;
    }

    @SuppressWarnings("unchecked") // only post makes contexts
    private void complete(Completion completion) {
        operations++;
        if (completion.operation() == Operation.REMOTE_WRITE) {
            memory.notified(otherAt(completion.peer()), completion.data());
            return;
        }
        Consumer<Completion> onEnd = (Consumer<Completion>) completion.context();
        boolean isPart = onEnd instanceof SoakMessages.Slot slot && slot.isPart(completion);
        check(isPart ? pending.contains(onEnd) : pending.remove(onEnd), "an operation completed twice");
        check(completion.status() != Status.CANCELLED || closing, "an operation was cancelled");
        onEnd.accept(completion);
    }

    Other otherAt(Peer peer) {
        return others.stream()
                .filter(other -> other.peer.equals(peer))
                .findAny()
                .orElseThrow();
    }

    /** Mostly small, and now and then beyond the eager limit or a chunk. */
    int someSize(int most) {
        return random.nextInt(Math.min(most, 1 << random.nextInt(random.nextInt(4) == 0 ? 22 : 13)) + 1);
    }

    /** A heap or direct buffer. They are used again at once, which would show a touch after a completion. */
    ByteBuffer borrow(int length) {
        if (spare.isEmpty()) {
            spare.add(random.nextBoolean() ? ByteBuffer.allocate(MAX_BYTES) : ByteBuffer.allocateDirect(MAX_BYTES));
        }
        return spare.remove().clear().limit(length);
    }

    void giveBack(ByteBuffer buffer) {
        spare.add(buffer);
    }

    void checkBytes(ByteBuffer actual, int seed) {
        checkBytes(actual, Payloads.fill(expected.clear().limit(actual.remaining()), seed));
    }

    void checkBytes(ByteBuffer actual, ByteBuffer model) {
        Payloads.assertSameBytes(actual, model);
        bytes += actual.remaining();
    }

    static void check(boolean holds, Object otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
