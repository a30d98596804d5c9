package dev.weft.kit.setup;

import java.io.IOException;

/** One step of set-up, on one side. */
interface Stage {
    /** Does what it can without waiting, and returns whether it is finished. */
    boolean advance() throws IOException;

    /** Frees whatever it opened and did not hand over. */
    default void close() {}
}
