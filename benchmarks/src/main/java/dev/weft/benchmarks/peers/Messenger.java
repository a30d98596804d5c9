package dev.weft.benchmarks.peers;

/** A library's connection to the other process. Messages leave from one buffer, and are copied to another. */
interface Messenger {
    /** Gets ready for this many messages. */
    void expect(int count, int bytes);

    void send(int count, int bytes);

    /** Waits until the expected messages have come, and the sent ones no longer need their buffer. */
    void drain();

    /** Does some of the library's work, and does not wait. */
    void poll();
}
