package dev.weft.cli.bench;

import dev.weft.cli.Tool;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Prints results to standard output, and notes and progress to standard error. */
final class Report {
    private static final String ERASE_LINE = "\r\033[K";

    // The launcher sets it: Java cannot ask whether standard error is a terminal.
    private final boolean showsProgress = Boolean.getBoolean("weft.cli.terminal");
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean json;
    private final Set<String> notes = new HashSet<>();
    private boolean hasHeader;

    Report(PrintWriter out, PrintWriter err, boolean json) {
        this.out = out;
        this.err = err;
        this.json = json;
    }

    void progress(String provider, Job job, String phase) {
        showStatus(provider + " " + job.test() + " " + job.size() + " B: " + phase);
    }

    void clearProgress() {
        showStatus("");
    }

    /** Says something once. */
    void note(String text) {
        if (notes.add(text)) {
            clearProgress();
            err.println("fi_bench: " + text);
            err.flush();
        }
    }

    /** The route is the provider that carried the data. */
    void add(Result result, String route, int ranks) {
        clearProgress();
        if (!json && !hasHeader) {
            out.println(String.format(
                    "%-9s %-8s %-9s %10s %12s %12s %12s %10s %10s",
                    "provider", "route", "test", "bytes", "usec", "p50 usec", "p99 usec", "Mops/s", "MB/s"));
            hasHeader = true;
        }
        out.println(json ? jsonLine(result, route, ranks) : tableLine(result, route));
        out.flush();
    }

    private static String tableLine(Result result, String route) {
        return String.format(
                Locale.ROOT,
                "%-9s %-8s %-9s %10d %12.3f %12.3f %12.3f %10.4f %10.1f",
                result.provider(),
                route,
                result.job().test(),
                result.job().size(),
                result.usec(),
                result.p50Usec(),
                result.p99Usec(),
                result.operationsPerSecond() / 1e6,
                result.bytesPerSecond() / 1e6);
    }

    private static String jsonLine(Result result, String route, int ranks) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("provider", result.provider());
        fields.put("route", route);
        fields.put("test", result.job().test().toString());
        fields.put("size", result.job().size());
        fields.put("usec", rounded(result.usec()));
        fields.put("p50_usec", rounded(result.p50Usec()));
        fields.put("p99_usec", rounded(result.p99Usec()));
        fields.put("ops_per_s", rounded(result.operationsPerSecond()));
        fields.put("bytes_per_s", rounded(result.bytesPerSecond()));
        if (result.job().test().isCollective()) {
            fields.put("ranks", ranks);
        }
        return Tool.json(fields);
    }

    /** Six significant digits, with no exponent. */
    private static BigDecimal rounded(double value) {
        return new BigDecimal(new BigDecimal(value, new MathContext(6)).toPlainString());
    }

    private void showStatus(String status) {
        if (showsProgress) {
            err.print(ERASE_LINE + status);
            err.flush();
        }
    }
}
