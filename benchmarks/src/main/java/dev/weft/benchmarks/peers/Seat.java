package dev.weft.benchmarks.peers;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.locks.LockSupport;

/**
 * What one of the two processes gives its library.
 *
 * @param directory a place in memory that both share
 */
record Seat(boolean leads, Path directory, ByteBuffer out, ByteBuffer in) {
    /** Hands the other process a text, such as an address, and returns the other's. It works once. */
    String trade(String mine) throws IOException {
        Path draft = Files.writeString(directory.resolve("draft-" + leads), mine);
        Files.move(draft, directory.resolve("from-" + leads), StandardCopyOption.ATOMIC_MOVE);
        Path theirs = directory.resolve("from-" + !leads);
        while (!Files.exists(theirs)) {
            LockSupport.parkNanos(1_000_000);
        }
        return Files.readString(theirs);
    }
}
