package dev.weft;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The declaration of one setting. Its value is the one given in code, or else the system property's, or else the
 * environment variable's, or else the default. A setting named {@code PEER_TIMEOUT} has the property {@code
 * weft.peer.timeout} and the variable {@code FI_PEER_TIMEOUT}. Spaces and quotes around their text do not count, and
 * empty text is as good as none.
 *
 * @param <T> the type of the value
 */
public final class Setting<T> {
    private static final Pattern QUANTITY = Pattern.compile("([0-9]+(?:\\.[0-9]+)?)\\s*([a-z]*)");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");
    private static final List<String> ON = List.of("on", "yes", "true", "1", "y");
    private static final List<String> OFF = List.of("off", "no", "false", "0", "n", "none");
    private static final String TIME_FORM = "expected a time with its unit (us, ms, s, m, h or d), such as 30s";
    private static final Duration LONGEST = Duration.ofDays(365);

    private final String name;
    private final String type;
    private final String defaultText;
    private final String help;
    private final Function<String, T> parser;
    private final Consumer<T> check;

    private Setting(
            String name, String type, String defaultText, String help, Function<String, T> parser, Consumer<T> check) {
        this.name = name;
        this.type = type;
        this.defaultText = defaultText;
        this.help = help;
        this.parser = parser;
        this.check = check;
    }

    /** A setting whose text {@code parser} reads; the parser throws {@link IllegalArgumentException} on bad text. */
    public static <T> Setting<T> of(String name, String defaultText, Function<String, T> parser, String help) {
        return new Setting<>(name, "String", defaultText, help, parser, value -> {});
    }

    /** A count or a size in bytes, from {@code min} to {@code max}, written as {@link #parseSize} reads it. */
    public static Setting<Integer> ofSize(String name, String defaultText, int min, int max, String help) {
        Consumer<Long> check = value -> require(value >= min && value <= max, "it must be from " + min + " to " + max);
        Function<String, Integer> parser = text -> {
            long value = parseSize(text);
            check.accept(value);
            return (int) value;
        };
        return new Setting<>(name, "Integer", defaultText, help, parser, value -> check.accept((long) value));
    }

    /** A time from {@code min} to a year, written with its unit: {@code 500ms}, {@code 30s}, {@code 2m}. */
    public static Setting<Duration> ofDuration(String name, String defaultText, Duration min, String help) {
        return new Setting<>(
                name,
                "Duration",
                defaultText,
                help,
                Setting::parseDuration,
                value -> require(
                        value.compareTo(min) >= 0 && value.compareTo(LONGEST) <= 0,
                        "it must be from " + min.toMillis() + "ms to a year"));
    }

    /** On or off, also written {@code yes} or {@code no}, {@code true} or {@code false}, {@code 1} or {@code 0}. */
    public static Setting<Boolean> ofSwitch(String name, String defaultText, String help) {
        Function<String, Boolean> parser = text -> {
            require(isOff(text) || ON.contains(text.toLowerCase(Locale.ROOT)), "expected on or off");
            return !isOff(text);
        };
        return new Setting<>(name, "Boolean", defaultText, help, parser, value -> {});
    }

    /**
     * Reads a whole number with an optional unit in powers of 1024, in any letter case: {@code 100}, {@code 64k},
     * {@code 1.5 MiB}, {@code 2GB}.
     *
     * @throws IllegalArgumentException if the text has another form
     */
    public static long parseSize(String text) {
        Matcher parts = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
        String expected = "expected a whole number, with k, m or g for powers of 1024";
        require(parts.matches() && parts.group(2).matches("b?|[kmg]i?b?"), expected);
        int power = parts.group(2).isEmpty() ? 0 : "bkmg".indexOf(parts.group(2).charAt(0));
        return scale(parts.group(1), 1L << (10 * power), expected);
    }

    static boolean isOff(String text) {
        return OFF.contains(text.toLowerCase(Locale.ROOT));
    }

    /** The items of a list, which commas or spaces part, and which may each be in quotes. */
    static List<String> items(String text) {
        return Stream.of(text.split("[,\\s\"']+"))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static Duration parseDuration(String text) {
        if (isOff(text)) {
            return Duration.ZERO;
        }
        Matcher parts = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
        require(parts.matches(), TIME_FORM);
        return Duration.ofNanos(scale(parts.group(1), timeUnit(parts.group(2)).toNanos(1), TIME_FORM));
    }

    private static TimeUnit timeUnit(String word) {
        return switch (word) {
            case "us", "usec", "microsecond", "microseconds" -> TimeUnit.MICROSECONDS;
            case "ms", "msec", "millisecond", "milliseconds" -> TimeUnit.MILLISECONDS;
            case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES;
            case "h", "hr", "hour", "hours" -> TimeUnit.HOURS;
            case "d", "day", "days" -> TimeUnit.DAYS;
            default -> throw new IllegalArgumentException(TIME_FORM);
        };
    }

    private static long scale(String number, long unit, String expected) {
        try {
            return new BigDecimal(number).multiply(BigDecimal.valueOf(unit)).longValueExact();
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    /** The environment variable, such as {@code FI_PEER_TIMEOUT}. */
    public String variable() {
        return "FI_" + name;
    }

    /** The system property, such as {@code weft.peer.timeout}. */
    public String property() {
        return "weft." + name.toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /** {@code String}, {@code Integer}, {@code Boolean} or {@code Duration}. */
    public String type() {
        return type;
    }

    /** The default, as a user would write it; empty if there is none. */
    public String defaultText() {
        return defaultText;
    }

    /** What the setting does, in a sentence or two. */
    public String help() {
        return help;
    }

    /** The text of the system property, or else of the environment variable, if either is set and not blank. */
    public Optional<String> configuredText() {
        return Stream.of(System.getProperty(property()), System.getenv(variable()))
                .filter(Objects::nonNull)
                .map(Setting::unquoted)
                .filter(text -> !text.isEmpty())
                .findFirst();
    }

    // Docker's env files, Windows' set and job descriptions all pass quotes on, where a shell would have removed them.
    private static String unquoted(String text) {
        String bare = text.strip();
        return QUOTED.matcher(bare).matches()
                ? bare.substring(1, bare.length() - 1).strip()
                : bare;
    }

    T read() {
        String text = configuredText().orElse(defaultText);
        try {
            T value = parser.apply(text);
            check.accept(value);
            return value;
        } catch (IllegalArgumentException e) {
            throw refusal(text, e);
        }
    }

    T checked(T value) {
        try {
            check.accept(requireNonNull(value));
            return value;
        } catch (IllegalArgumentException e) {
            throw refusal(value, e);
        }
    }

    private IllegalArgumentException refusal(Object value, IllegalArgumentException cause) {
        return new IllegalArgumentException(
                variable() + " (" + property() + ") cannot be '" + value + "': " + cause.getMessage(), cause);
    }

    @Override
    public String toString() {
        return variable();
    }
}
