package dev.weft;

import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A provider's log. Messages go to the {@link System.Logger} named {@code dev.weft.<provider>}, unless {@code
 * FI_LOG_LEVEL} is set: then they go to standard error, since a logging backend would hide the finer levels. {@code
 * FI_LOG_PROV} chooses the providers either way. Thread-safe.
 */
public final class Log {
    private final String provider;
    private final boolean chosen;
    private final Optional<Level> standardErrorLevel;

    private Log(Collection<String> names) {
        provider = names.iterator().next();
        chosen = Settings.LOG_PROV.read().allows(names);
        standardErrorLevel = Settings.LOG_LEVEL.read();
    }

    /** The log of a provider, with the settings as they are now. */
    public static Log of(Provider provider) {
        return new Log(provider.names());
    }

    static Log ofCore() {
        return new Log(List.of("core"));
    }

    /** Logs a message, which is built only if it will be shown. */
    public void log(Level level, Supplier<String> message) {
        if (!chosen) {
            return;
        }
        if (standardErrorLevel.isEmpty()) {
            System.getLogger("dev.weft." + provider).log(level, () -> oneLine(message.get()));
        } else if (level.getSeverity() >= standardErrorLevel.get().getSeverity()) {
            System.err.println("weft:" + ProcessHandle.current().pid() + ":" + provider + ":"
                    + level.getName().toLowerCase(Locale.ROOT) + ": " + oneLine(message.get()));
        }
    }

    // Messages quote what peers sent, which must not forge a line or drive a terminal.
    private static String oneLine(String message) {
        return message.replaceAll("\\p{Cc}", " ");
    }

    /** libfabric's levels run warn, trace, info, debug, from the quietest. */
    static Level parseLevel(String text) {
        if (Setting.isOff(text)) {
            return Level.OFF;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "warn", "warning" -> Level.WARNING;
            case "trace" -> Level.INFO;
            case "info" -> Level.DEBUG;
            case "debug" -> Level.ALL;
            default -> throw new IllegalArgumentException("expected off, warn, trace, info or debug");
        };
    }
}
