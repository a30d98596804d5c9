package dev.weft;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of {@link Settings#PORT_RANGE}.
 *
 * @param first the lowest port
 * @param last the highest port
 */
public record PortRange(int first, int last) {
    /** Leaves the choice to the system, as port 0 does. */
    public static final PortRange ANY = new PortRange(0, 0);

    private static final Pattern TEXT = Pattern.compile("([0-9]{1,9})(?:\\s*(?:-|:|\\.\\.)\\s*([0-9]{1,9}))?");

    /** Checks the ends. */
    public PortRange {
        if ((first != 0 || last != 0) && (first < 1 || first > last || last > 65535)) {
            throw new IllegalArgumentException("ports run from 1 to 65535, and the lower one goes first");
        }
    }

    static PortRange parse(String text) {
        if (text.isEmpty() || text.equalsIgnoreCase("any") || Setting.isOff(text)) {
            return ANY;
        }
        Matcher ends = TEXT.matcher(text);
        if (!ends.matches()) {
            throw new IllegalArgumentException("expected a range such as 7400-7499, or one port");
        }
        int first = Integer.parseInt(ends.group(1));
        return new PortRange(first, ends.group(2) == null ? first : Integer.parseInt(ends.group(2)));
    }

    @Override
    public String toString() {
        return first + "-" + last;
    }
}
