package dev.weft.kit.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** Maps files for the kit and its providers. */
public final class Mappings {
    private Mappings() {}

    /** Maps a range, little-endian. A file channel would close itself on an interrupt that is meant for a later wait. */
    public static ByteBuffer map(FileChannel file, FileChannel.MapMode mode, long position, long length)
            throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return file.map(mode, position, length).order(ByteOrder.LITTLE_ENDIAN);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
