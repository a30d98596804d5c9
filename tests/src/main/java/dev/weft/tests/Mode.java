package dev.weft.tests;

import dev.weft.Hints;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Threading;

/** The configurations in which the kit runs each case. */
public enum Mode {
    /** The defaults. */
    SAFE_AUTO(Threading.SAFE, Progress.AUTO),
    /** Thread-safe, with no thread of Weft's. */
    SAFE_MANUAL(Threading.SAFE, Progress.MANUAL),
    /** One caller at a time, beside Weft's thread. */
    DOMAIN_AUTO(Threading.DOMAIN, Progress.AUTO),
    /** No lock and no thread. */
    DOMAIN_MANUAL(Threading.DOMAIN, Progress.MANUAL),
    /** The defaults, with no budget for unexpected messages and the lowest limits that the case can use, mostly 1. */
    SMALLEST_QUEUES(Threading.SAFE, Progress.AUTO);

    private final Threading threading;
    private final Progress progress;

    Mode(Threading threading, Progress progress) {
        this.threading = threading;
        this.progress = progress;
    }

    Hints configure(Hints hints, int depth) {
        // A close that ends only because its time ran out must fail the case.
        Hints configured = hints.threading(threading).progress(progress).set(Settings.LINGER, Rig.FOR_EVER);
        return this != SMALLEST_QUEUES
                ? configured
                : configured
                        .set(Settings.SEND_LIMIT, depth)
                        .set(Settings.RECEIVE_LIMIT, depth)
                        .set(Settings.UNEXPECTED_BYTES, 0)
                        .set(Settings.UNEXPECTED_HEADERS, 0);
    }
}
