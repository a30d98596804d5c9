package dev.weft.benchmarks.tables;

import java.util.List;

/** A program that can be timed on some rows. */
interface Contender {
    /** Its name, and its version if it has one. */
    String title();

    boolean does(Row row);

    /** The microseconds of one operation for each of these rows, which differ only in size. */
    List<Double> time(List<Row> rows, double seconds);

    /** One that starts anew for each row. */
    interface RowByRow extends Contender {
        double time(Row row, double seconds);

        @Override
        default List<Double> time(List<Row> rows, double seconds) {
            return rows.stream().map(row -> time(row, seconds)).toList();
        }
    }
}
