package dev.weft.tests;

import java.util.Set;

/**
 * How much the tests repeat. All providers share one engine, so by default only the main ones have every mode and the full
 * counts. With {@code -Dweft.thorough=true} they all do.
 */
public final class Effort {
    static final String PROPERTY = "weft.thorough";
    public static final boolean THOROUGH = Boolean.getBoolean(PROPERTY);

    private Effort() {}

    /** These modes, or all when thorough. */
    public static Set<Mode> modes(Mode... usual) {
        return Set.of(THOROUGH ? Mode.values() : usual);
    }
}
