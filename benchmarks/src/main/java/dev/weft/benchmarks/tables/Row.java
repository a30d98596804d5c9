package dev.weft.benchmarks.tables;

import dev.weft.cli.Names;
import dev.weft.cli.Sizes;
import dev.weft.cli.ToolException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of {@code fi_bench}'s tests at one size on one medium, named as in {@code shm-stream-4k}. */
record Row(Medium medium, String test, int bytes) {
    private static final Set<String> COLLECTIVES = Set.of("barrier", "allreduce", "alltoall");
    private static final Pattern NAME = Pattern.compile(
            "(\\w+)-(lat|stream|duplex|write|read|atomic|barrier|allreduce|alltoall)-([0-9]+[kmgKMG]?)");
    private static final int MIN_BULK_BYTES = 1 << 16;

    /** Empty if the text does not have a row's form. */
    static Optional<Row> parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Row row = new Row(
                Names.parse("path", parts.group(1), Medium.values(), Medium::toString),
                parts.group(2),
                Sizes.parse(parts.group(3)));
        if (row.test.equals("atomic") ? row.bytes != Long.BYTES : row.test.equals("barrier") != (row.bytes == 0)) {
            throw new ToolException("no row is named " + name + ": an atomic's size is 8, and only a barrier's is 0");
        }
        return Optional.of(row);
    }

    boolean isCollective() {
        return COLLECTIVES.contains(test);
    }

    /** Whether it is the work that every peer can do. */
    boolean isLatencyOrStream() {
        return test.equals("lat") || test.equals("stream");
    }

    /** An operation's time, in the unit that suits the work. */
    String show(double usec) {
        if (test.equals("lat") || isCollective()) {
            return Table.figure(usec, "µs");
        }
        if (bytes >= MIN_BULK_BYTES) {
            return Table.figure(bytes / usec / 1e3, "GB/s");
        }
        return test.equals("read") || test.equals("atomic") ? Table.figure(usec, "µs") : Table.figure(1 / usec, "M/s");
    }

    @Override
    public String toString() {
        int power = bytes == 0 ? 0 : Integer.numberOfTrailingZeros(bytes) / 10;
        return medium + "-" + test + "-" + (bytes >> (10 * power))
                + (power == 0 ? "" : "kmg".substring(power - 1, power));
    }
}
