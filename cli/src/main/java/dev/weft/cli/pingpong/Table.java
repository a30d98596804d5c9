package dev.weft.cli.pingpong;

import java.util.Locale;

/** The lines of libfabric's table, column for column. */
final class Table {
    static final String HEADER = "bytes   #sent   #ack     total       time     MB/sec    usec/xfer   Mxfers/sec";

    private Table() {}

    static String row(int size, int sent, long answered, long elapsedNs) {
        long totalBytes = 2L * size * sent;
        double elapsedUs = elapsedNs / 1e3;
        double usecPerTransfer = elapsedUs / sent / 2;
        String acks =
                answered == sent ? "=" + count(sent) : (answered < sent ? "+" : "-") + count(Math.abs(sent - answered));
        return String.format(
                Locale.ROOT,
                "%-8s%-8s%-9s%-8s%8.2fs%10.2f%11.2f%11.2f",
                size(size),
                count(sent),
                acks,
                size(totalBytes),
                elapsedUs / 1e6,
                totalBytes / elapsedUs,
                usecPerTransfer,
                1 / usecPerTransfer);
    }

    private static String size(long bytes) {
        int power = Math.min(3, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        long unit = 1L << (10 * power);
        long tenths = bytes / unit < 10 ? bytes % unit * 10 / unit : 0;
        return bytes / unit + (tenths == 0 ? "" : "." + tenths) + suffix(power, "kmg");
    }

    private static String count(long count) {
        int power = Math.min(3, (Long.toString(count).length() - 1) / 3);
        return count / (long) Math.pow(1000, power) + suffix(power, "kmb");
    }

    private static String suffix(int power, String letters) {
        return power == 0 ? "" : letters.substring(power - 1, power);
    }
}
