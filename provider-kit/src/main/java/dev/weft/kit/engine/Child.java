package dev.weft.kit.engine;

/** An object that a domain opened, and that a user may hand back to it. */
interface Child {
    Services services();

    boolean isClosed();

    default void checkOpen(String what) {
        if (isClosed()) {
            throw new IllegalStateException("the " + what + " is closed");
        }
    }
}
