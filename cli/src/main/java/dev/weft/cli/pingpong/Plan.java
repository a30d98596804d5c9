package dev.weft.cli.pingpong;

import dev.weft.EndpointType;
import dev.weft.cli.Sizes;
import dev.weft.cli.ToolException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The options on which both ends must agree.
 *
 * @param sizeText a number of bytes, {@link #ALL_SIZES} or {@link #DEFAULT_SIZES}
 */
record Plan(EndpointType type, boolean tagged, int iterations, String sizeText, boolean checked) {
    static final String ALL_SIZES = "all";
    static final String DEFAULT_SIZES = "";

    Plan {
        if (iterations < 1) {
            throw new ToolException("-I must be at least 1, not " + iterations);
        }
        sizeText = sizeText.toLowerCase(Locale.ROOT);
        if (!sizeText.equals(ALL_SIZES) && !sizeText.equals(DEFAULT_SIZES)) {
            sizeText = Integer.toString(Sizes.parse(sizeText));
        }
    }

    /** The sizes in order, without those above the largest message. */
    List<Integer> sizes(int maxBytes) {
        IntStream wanted = switch (sizeText) {
            case DEFAULT_SIZES -> IntStream.of(64, 256, 1 << 10, 4 << 10, 64 << 10, 1 << 20);
            case ALL_SIZES ->
                IntStream.concat(
                        IntStream.of(0, 1),
                        IntStream.rangeClosed(0, 21).flatMap(power -> IntStream.of(2 << power, 3 << power)));
            default -> IntStream.of(Integer.parseInt(sizeText));
        };
        List<Integer> sizes = wanted.filter(size -> size <= maxBytes).boxed().toList();
        if (sizes.isEmpty()) {
            throw new ToolException("-S " + sizeText + " is above the largest message, of " + maxBytes + " bytes");
        }
        return sizes;
    }

    /** As flags, in a form that is equal for equal plans. */
    @Override
    public String toString() {
        return "-e " + type.name().toLowerCase(Locale.ROOT) + " -m " + (tagged ? "tagged" : "msg") + " -I " + iterations
                + (sizeText.equals(DEFAULT_SIZES) ? "" : " -S " + sizeText) + (checked ? " -c" : "");
    }
}
