package dev.weft.cli.bench;

/**
 * One line of the report.
 *
 * @param usec the mean time of an operation
 * @param p50Usec the median of a round's time, for each of its operations
 * @param p99Usec the 99th percentile, likewise
 */
record Result(String provider, Job job, double usec, double p50Usec, double p99Usec) {
    double operationsPerSecond() {
        return 1e6 / usec;
    }

    double bytesPerSecond() {
        return job.size() * operationsPerSecond();
    }
}
