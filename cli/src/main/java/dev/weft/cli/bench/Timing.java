package dev.weft.cli.bench;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The measuring side. A job goes through four phases: a checked pass, a warm-up, the timing of the mean, and the sampling
 * of single rounds. Each phase is a series of short runs, whose length follows the speed seen so far.
 */
final class Timing {
    /** The most that a job after the first takes, as a multiple of the time for its mean. */
    static final double JOB_TIME_FACTOR = 4.35;

    static final int COLD_OPERATIONS = 10_000;

    private static final long RUN_NS = 20_000_000;
    private static final long MAX_WARM_UP_NS = 10_000_000_000L;

    /** The warm-up is over once the JVMs have compiled for no more than a few milliseconds in this time. */
    private static final long SETTLED_NS = 500_000_000;

    private static final long SETTLED_COMPILE_MS = 5;

    private static final @Nullable CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

    /** One job, as the measuring side drives it. */
    interface Rounds {
        /** Has the other processes get ready for this many rounds. Returns the time that all have spent compiling. */
        long announce(long rounds);

        void lead();

        /** Waits for the rounds of this process's other threads. */
        default void finish() {}

        int operationsPerRound();
    }

    /**
     * How long the phases last.
     *
     * @param warmUpLimitNs the most that a warm-up takes, or 0 for a limit that follows from the time for the mean
     * @param cold whether to time the first operations instead, with no phase before them
     */
    record Plan(long meanNs, long warmUpLimitNs, boolean cold) {}

    private final String provider;
    private final Function<Job, Rounds> setUp;
    private final Report report;
    private final Plan plan;
    private final long meanNs;
    private int jobs;

    Timing(String provider, Function<Job, Rounds> setUp, Plan plan, Report report) {
        this.provider = provider;
        this.setUp = setUp;
        this.plan = plan;
        meanNs = plan.meanNs();
        this.report = report;
    }

    /** The time that this JVM has spent compiling. */
    static long compileMs() {
        return COMPILER == null ? 0 : COMPILER.getTotalCompilationTime();
    }

    Result measure(Job job) {
        if (plan.cold()) {
            Runs runs = new Runs(job);
            runs.rounds = Math.max(1, COLD_OPERATIONS / runs.workload.operationsPerRound());
            return runs.result(job, runs.repeat(0, true));
        }
        // The first job has most of the engine to compile.
        long warmUpLimitNs = plan.warmUpLimitNs() > 0
                ? plan.warmUpLimitNs()
                : Math.min((jobs++ == 0 ? 6 : 3) * meanNs, MAX_WARM_UP_NS);
        report.progress(provider, job, "checking");
        new Runs(new Job(job.test(), job.size(), true)).repeat(meanNs / 10, false);
        Runs runs = new Runs(job);
        report.progress(provider, job, "warming up");
        if (!runs.warmUp(warmUpLimitNs)) {
            report.note("a warm-up ended before the JIT compiler had settled: --warm-up allows a longer one");
        }
        report.progress(provider, job, "timing");
        double roundNs = runs.repeat(meanNs, false);
        runs.roundTimesNs.reset();
        runs.repeat(meanNs / 4, true);
        return runs.result(job, roundNs);
    }

    /** The runs of one job. */
    private final class Runs {
        final Rounds workload;
        final Histogram roundTimesNs = new Histogram(Long.MAX_VALUE, 3);

        // Two rounds at first, so that even the shortest checked pass sees a buffer used again.
        long rounds = 2;
        long compileMs;

        Runs(Job job) {
            workload = setUp.apply(job);
        }

        Result result(Job job, double roundNs) {
            double divisor = 1e3 * workload.operationsPerRound();
            return new Result(
                    provider,
                    job,
                    roundNs / divisor,
                    roundTimesNs.getValueAtPercentile(50) / divisor,
                    roundTimesNs.getValueAtPercentile(99) / divisor);
        }

        /** Returns whether the compilers settled in time. */
        boolean warmUp(long limitNs) {
            long startNs = System.nanoTime();
            long settledSinceNs = startNs;
            long settledCompileMs = compileMs;
            long nowNs;
            do {
                run(false);
                run(true);
                nowNs = System.nanoTime();
                if (compileMs - settledCompileMs > SETTLED_COMPILE_MS) {
                    settledCompileMs = compileMs;
                    settledSinceNs = nowNs;
                }
            } while (nowNs - settledSinceNs < SETTLED_NS && nowNs - startNs < limitNs);
            return nowNs - settledSinceNs >= SETTLED_NS;
        }

        /** Runs until this much time is spent in rounds, and returns the mean time of a round. */
        double repeat(long durationNs, boolean sampled) {
            long totalNs = 0;
            long totalRounds = 0;
            do {
                totalRounds += rounds;
                totalNs += run(sampled);
            } while (totalNs < durationNs);
            return (double) totalNs / totalRounds;
        }

        private long run(boolean sampled) {
            compileMs = workload.announce(rounds);
            long startNs = System.nanoTime();
            if (sampled) {
                leadSampled(rounds);
            } else {
                lead(rounds);
            }
            workload.finish();
            long elapsedNs = Math.max(1, System.nanoTime() - startNs);
            rounds = Math.max(1, Math.min(8 * rounds, rounds * Math.min(RUN_NS, meanNs) / elapsedNs));
            return elapsedNs;
        }

        private void lead(long count) {
            for (long i = 0; i < count; i++) {
                workload.lead();
            }
        }

        private void leadSampled(long count) {
            long beforeNs = System.nanoTime();
            for (long i = 0; i < count; i++) {
                workload.lead();
                long afterNs = System.nanoTime();
                roundTimesNs.recordValue(afterNs - beforeNs);
                beforeNs = afterNs;
            }
        }
    }
}
