package dev.weft.tests;

import dev.weft.EndpointType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs {@link SoakWorker}s against each other, and kills, closes and pauses them at random. Each run of a worker is a
 * numbered life. After each fault all lives must exchange every kind of traffic again, and none may have lost anything
 * to a life that was not ended.
 */
final class Soak implements AutoCloseable {
    static final int WORKERS = 3;
    static final List<Subject> SUBJECTS = List.of(Subject.SOCKETS, Subject.SAME_HOST, Subject.SHM, Subject.UDP);

    /** A soak may be given the lowest priority on a busy machine. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    enum Fault {
        KILL,
        KILL_DURING_RESTART,
        KILL_TWO,
        REOPEN,
        PAUSE
    }

    private final Random random;
    private final Rig rig = new Rig(Subject.find(EndpointType.RDM, Subject.SOCKETS.hints()), "", PATIENCE);
    private final List<String> groups = new ArrayList<>();
    private final Child[] workers = new Child[WORKERS];
    private final int[] lives = new int[WORKERS];
    private final Map<Fault, Integer> faults = new TreeMap<>();
    private long operations;
    private long bytes;

    Soak(List<Subject> subjects, long seed) throws IOException {
        random = new Random(seed);
        for (Subject subject : subjects) {
            try (Rig own = subject.rig()) {
                groups.add(subject + "="
                        + Stream.generate(() -> subject.lastingAddress(own).toString())
                                .limit(WORKERS)
                                .collect(Collectors.joining(",")));
            }
        }
        for (int i = 0; i < WORKERS; i++) {
            start(i);
        }
    }

    /** Arguments: the minutes, and then optionally a seed and subjects. */
    public static void main(String[] args) throws IOException, InterruptedException {
        long endNs =
                System.nanoTime() + Duration.ofMinutes(Long.parseLong(args[0])).toNanos();
        long seed = args.length > 1 ? Long.parseLong(args[1]) : new Random().nextLong(Long.MAX_VALUE);
        List<Subject> chosen = Stream.of(args).skip(2).map(Subject::parse).toList();
        System.out.println("seed " + seed);
        try (Soak soak = new Soak(chosen.isEmpty() ? SUBJECTS : chosen, seed)) {
            soak.recover();
            while (endNs - System.nanoTime() > 0) {
                Fault fault = Fault.values()[soak.random.nextInt(Fault.values().length)];
                soak.inflict(fault);
                System.out.println(fault + ": " + soak);
            }
            soak.finish();
            System.out.println("clean: " + soak);
        }
    }

    private void start(int index) throws IOException {
        List<Object> words = new ArrayList<>(List.of(
                "-Xmx256m",
                "-Dweft.discovery.timeout=" + PATIENCE.toMinutes() + "m",
                index,
                ++lives[index],
                random.nextInt(1 << 30)));
        words.addAll(groups);
        workers[index] = new Child(Child.java(SoakWorker.class, words.toArray()));
    }

    private void restart(int index) throws IOException {
        workers[index].assertAlive();
        workers[index].close();
        start(index);
    }

    void inflict(Fault fault) throws IOException, InterruptedException {
        int victim = random.nextInt(WORKERS);
        faults.merge(fault, 1, Integer::sum);
        switch (fault) {
            case KILL -> restart(victim);
            case KILL_DURING_RESTART -> {
                restart(victim);
                workers[victim].ask(rig, "ready");
                Thread.sleep(random.nextInt(300));
                restart(victim);
            }
            case KILL_TWO -> {
                restart(victim);
                restart((victim + 1) % WORKERS);
            }
            case REOPEN -> workers[victim].ask(rig, "reopen", ++lives[victim]);
            case PAUSE -> {
                workers[victim].pause(rig);
                Thread.sleep(random.nextInt(1000));
                workers[victim].resume();
            }
        }
        recover();
    }

    void recover() {
        String current = Arrays.stream(lives).mapToObj(Integer::toString).collect(Collectors.joining(","));
        int amount = 20 + random.nextInt(200);
        Stream.of(workers).forEach(worker -> worker.tell("work", amount, current));
        IntStream.range(0, WORKERS).forEach(this::hearReport);
    }

    private void hearReport(int index) {
        rig.until("worker " + index + " to recover", () -> {
            Stream.of(workers).forEach(Child::assertAlive);
            return workers[index].hasLine();
        });
        String[] report = workers[index].nextLine(rig).split(" ", -1);
        operations += Long.parseLong(report[0]);
        bytes += Long.parseLong(report[1]);
    }

    /** Has the workers close, which checks that every operation has completed. */
    void finish() {
        Stream.of(workers).forEach(worker -> worker.tell("finish"));
        Stream.of(workers).forEach(worker -> worker.succeeds(rig));
    }

    long operations() {
        return operations;
    }

    @Override
    public String toString() {
        return operations + " operations, " + (bytes >> 20) + " MiB checked, faults " + faults;
    }

    @Override
    public void close() throws IOException {
        for (Child worker : workers) {
            worker.close();
        }
    }
}
