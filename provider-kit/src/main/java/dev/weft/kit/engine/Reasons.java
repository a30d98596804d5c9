package dev.weft.kit.engine;

import dev.weft.FabricException;
import java.io.IOException;

/** Words for a failure, as the end of a longer message. */
final class Reasons {
    private Reasons() {}

    /** An unexpected exception keeps its class's name, without which its message may say nothing. */
    static String of(Throwable reason) {
        boolean selfExplaining = reason instanceof IOException || reason instanceof FabricException;
        return selfExplaining && reason.getMessage() != null ? reason.getMessage() : reason.toString();
    }
}
