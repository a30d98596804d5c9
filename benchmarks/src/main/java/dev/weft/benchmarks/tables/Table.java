package dev.weft.benchmarks.tables;

import dev.weft.cli.ToolException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Markdown tables on standard output, a line at a time, and what their cells and row names share. */
final class Table {
    private Table() {}

    static void head(List<String> titles) {
        line(titles);
        System.out.println("|---".repeat(titles.size()) + "|");
    }

    static void line(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    /** Three significant digits. */
    static String figure(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    static String figure(double value, String unit) {
        return figure(value) + " " + unit;
    }

    static String verdict(boolean met) {
        return met ? "met" : "**missed**";
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The names that a glob matches: as a whole, or in some of the parts between dashes. */
    static List<String> select(String glob, Collection<String> names) {
        List<String> chosen = names.stream()
                .filter(name -> Stream.of(glob, glob + "-*", "*-" + glob, "*-" + glob + "-*")
                        .anyMatch(form -> FileSystems.getDefault()
                                .getPathMatcher("glob:" + form)
                                .matches(Path.of(name))))
                .toList();
        if (chosen.isEmpty()) {
            throw new ToolException("'" + glob + "' matches none of " + String.join(" ", names));
        }
        return chosen;
    }

    /** The names that any of the globs match; all if there is no glob. */
    static List<String> select(List<String> globs, Collection<String> names) {
        return globs.isEmpty()
                ? List.copyOf(names)
                : globs.stream()
                        .flatMap(glob -> select(glob, names).stream())
                        .distinct()
                        .toList();
    }
}
