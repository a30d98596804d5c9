package dev.weft.kit.link;

import java.io.IOException;
import java.nio.file.Path;

/** A private directory in memory, whose files the two ends of a link can both map. Thread-safe. */
public interface SharedFiles {
    /** The bytes that new files can still take. */
    long freeBytes() throws IOException;

    /** Makes a file of zeros, with its space reserved. The caller deletes it. */
    Path create(long sizeBytes) throws IOException;

    /** The file that a peer made, by its last name. A name that {@link #create} cannot have given is refused. */
    Path find(String name) throws IOException;
}
