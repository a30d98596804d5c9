package dev.weft.cli;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Reads names as people type them: in any letter case, and with or without libfabric's prefixes. */
public final class Names {
    private Names() {}

    /**
     * The value with this name.
     *
     * @throws ToolException if there is none; the message has the nearest name
     */
    public static <T> T parse(String kind, String text, T[] values, Function<T, String> name) {
        for (T value : values) {
            if (bare(name.apply(value)).equals(bare(text))) {
                return value;
            }
        }
        throw new ToolException(
                ToolException.BAD_NAME,
                "Unrecognized " + kind + ": " + text + "\n"
                        + suggestion(text, Arrays.stream(values).map(name).toList()));
    }

    /** The names in a list that is joined by bars, commas or spaces. */
    public static List<String> split(String list) {
        return Arrays.stream(list.split("[|,\\s]+"))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** A sentence that offers the nearest of the names, of which there must be one. */
    public static String suggestion(String text, Collection<String> names) {
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        return "Did you mean "
                + names.stream()
                        .min(Comparator.comparing(name -> distance.apply(bare(name), bare(text))))
                        .orElseThrow()
                + "?";
    }

    private static String bare(String name) {
        return name.strip().toUpperCase(Locale.ROOT).replace('-', '_').replaceFirst("^(FI_)?(EP_)?", "");
    }
}
