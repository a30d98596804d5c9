package dev.weft.kit.engine;

import dev.weft.Operation;
import java.util.EnumMap;
import java.util.Map;

/** The counters of one endpoint. */
final class Tally {
    static final Tally NONE = new Tally(Map.of());

    private final Map<Operation, EngineCounter> counters = new EnumMap<>(Operation.class);
    private final boolean any;

    Tally(Map<Operation, EngineCounter> counters) {
        this.counters.putAll(counters);
        any = !counters.isEmpty();
    }

    boolean counts(Operation operation) {
        return counters.containsKey(operation);
    }

    void countDone(Operation operation, int times) {
        for (int i = 0; any && i < times; i++) {
            count(operation, true);
        }
    }

    void count(Operation operation, boolean ok) {
        if (any) {
            EngineCounter counter = counters.get(operation);
            if (counter != null) {
                counter.count(ok);
            }
        }
    }
}
