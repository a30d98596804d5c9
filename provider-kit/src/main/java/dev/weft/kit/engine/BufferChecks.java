package dev.weft.kit.engine;

import dev.weft.Options;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Refuses, during the call, a user's buffer that a domain could not use later. */
final class BufferChecks {
    private final @Nullable Thread progressThread;

    BufferChecks(@Nullable Thread progressThread) {
        this.progressThread = progressThread;
    }

    /** For bytes that are copied during the call. The JDK throws if their arena is closed, or another thread's. */
    static void checkAccessible(ByteBuffer buffer) {
        if (buffer.limit() > 0) {
            buffer.get(0);
        }
    }

    /** For a buffer that is used after the call too. */
    void checkKeepable(ByteBuffer buffer) {
        checkAccessible(buffer);
        Thread other = progressThread;
        if (other != null
                && buffer.isDirect()
                && !MemorySegment.ofBuffer(buffer).isAccessibleBy(other)) {
            throw new IllegalArgumentException("the buffer's arena is confined to this thread, and automatic progress"
                    + " uses buffers on another: use Arena.ofShared() or Arena.ofAuto(), or Progress.MANUAL");
        }
    }

    void checkFillable(ByteBuffer buffer) {
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("a read-only buffer cannot be filled");
        }
        checkKeepable(buffer);
    }

    void checkFillable(ByteBuffer[] buffers) {
        for (ByteBuffer buffer : buffers) {
            checkFillable(buffer);
        }
    }

    void checkSendable(ByteBuffer buffer, Options options) {
        if (options.has(Options.INJECT)) {
            checkAccessible(buffer);
        } else {
            checkKeepable(buffer);
        }
    }

    void checkSendable(ByteBuffer[] buffers, Options options) {
        for (ByteBuffer buffer : buffers) {
            checkSendable(buffer, options);
        }
    }
}
