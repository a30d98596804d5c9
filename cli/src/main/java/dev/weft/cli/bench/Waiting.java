package dev.weft.cli.bench;

/** How a side learns that its operations have ended. */
enum Waiting {
    POLL,
    BLOCK,
    COUNTER,
    FUTURES,
    CALLS;

    boolean needsThreadSafety() {
        return this == FUTURES || this == CALLS;
    }

    boolean suits(Test test) {
        return switch (this) {
            case POLL, BLOCK -> true;
            case COUNTER -> test != Test.ATOMIC; // What it fetches comes in a completion.
            case FUTURES -> test.sendsMessages();
            case CALLS -> test == Test.LAT || test == Test.STREAM; // Two large blocking sends would await each other.
        };
    }
}
