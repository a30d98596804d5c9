package dev.weft.tests.fuzz;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.io.IOException;
import java.util.Locale;

/** Jazzer's way in. Bad input must be refused in the documented way: any other exception is a finding. */
public enum Target {
    ADDRESS,
    REGION,
    CODECS,
    SETUP,
    ENGINE,
    UDP;

    private static final Target[] CHOSEN = chosen(System.getProperty("weft.fuzz.target", ""));

    private static Target[] chosen(String name) {
        return name.isBlank() ? values() : new Target[] {valueOf(name.toUpperCase(Locale.ROOT))};
    }

    /** Runs one input, which also picks the target if there is a choice. */
    public static void fuzzerTestOneInput(FuzzedDataProvider data) throws IOException {
        switch (data.pickValue(CHOSEN)) {
            case ADDRESS -> Values.address(data);
            case REGION -> Values.region(data);
            case CODECS -> Codecs.run(data);
            case SETUP -> new Setup(data).run();
            case ENGINE -> new Engine(data).run();
            case UDP -> new Udp(data).run();
        }
    }

    static void check(boolean holds, String promise) {
        if (!holds) {
            throw new AssertionError("broken: " + promise);
        }
    }

    /** A number that is small, at an edge or anything, since most fields are checked against one of the first two. */
    static long number(FuzzedDataProvider data) {
        return switch (data.consumeInt(0, 5)) {
            case 0 -> 0;
            case 1, 2 -> data.consumeInt(0, 255);
            case 3 -> (1L << data.consumeInt(0, 63)) + data.consumeInt(-9, 9);
            case 4 -> data.consumeInt();
            default -> data.consumeLong();
        };
    }
}
