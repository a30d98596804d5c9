package dev.weft.examples.uds;

import dev.weft.Hints;
import dev.weft.tests.ConformanceKit;
import dev.weft.tests.Mode;
import java.util.Set;

class UdsConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Hints.any().provider("uds");
    }

    @Override
    protected Set<Mode> modes() {
        return Set.of(Mode.SAFE_AUTO);
    }
}
