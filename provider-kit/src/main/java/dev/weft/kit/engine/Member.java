package dev.weft.kit.engine;

import java.util.List;

/** An object that its domain must close. Closing has two steps, so that many endpoints linger at the same time. */
interface Member {
    /** Whether it must close when that object does. */
    default boolean dependsOn(Child parent) {
        return false;
    }

    /** Starts what takes time. */
    default void beginClose() {}

    /** Waits for what {@link #beginClose} started. It may release the lock meanwhile. */
    default void linger() {}

    /** Finishes, and returns what could not be delivered, in words. Harmless to repeat. */
    List<String> finishClose();
}
