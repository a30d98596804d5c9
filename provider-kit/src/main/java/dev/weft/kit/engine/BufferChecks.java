package dev.weft.kit.engine;

import dev.weft.Options;
import dev.weft.kit.memory.Cursor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Refuses, during the call, a user's buffer that a domain could not use later. */
final class BufferChecks {
    private static final MethodHandle IS_OUT_OF_REACH = findIsOutOfReach();

    /** Remembering a buffer allocates. */
    private static final int LOOKUPS_PER_APPROVAL = 1024;

    /**
     * The JIT inlines no handle that is in a field like this one. Inlined deep in a user's code, the JDK's calls would pass the
     * limit on nesting, and then allocate.
     */
    private final MethodHandle isOutOfReach = IS_OUT_OF_REACH;

    private final @Nullable Thread progressThread;

    /** Spares the lookup where a program posts ranges of one large buffer. A race between threads only costs a lookup. */
    private WeakReference<ByteBuffer> approved = new WeakReference<>(Cursor.EMPTY);

    private int lookups;

    BufferChecks(@Nullable Thread progressThread) {
        this.progressThread = progressThread;
    }

    private static MethodHandle findIsOutOfReach() {
        try {
            return MethodHandles.lookup()
                    .findStatic(
                            BufferChecks.class,
                            "isOutOfReach",
                            MethodType.methodType(boolean.class, ByteBuffer.class, Thread.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("isOutOfReach", e);
        }
    }

    @SuppressWarnings("UnusedMethod") // through the handle
    private static boolean isOutOfReach(ByteBuffer direct, Thread thread) {
        return !MemorySegment.ofBuffer(direct).isAccessibleBy(thread);
    }

    private boolean isConfined(ByteBuffer direct, Thread other) {
        try {
            return (boolean) isOutOfReach.invokeExact(direct, other);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("the method declares no exception", e);
        }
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
        if (other != null && buffer.isDirect() && !approved.refersTo(buffer)) {
            checkUnconfined(buffer, other);
        }
    }

    private void checkUnconfined(ByteBuffer direct, Thread other) {
        if (isConfined(direct, other)) {
            throw new IllegalArgumentException("the buffer's arena is confined to this thread, and automatic progress"
                    + " uses buffers on another: use Arena.ofShared() or Arena.ofAuto(), or Progress.MANUAL");
        }
        if (lookups++ % LOOKUPS_PER_APPROVAL == 0) {
            approved = new WeakReference<>(direct);
        }
    }

    static void checkWritable(ByteBuffer buffer) {
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("a read-only buffer cannot be filled");
        }
    }

    void checkFillable(ByteBuffer buffer) {
        checkWritable(buffer);
        checkKeepable(buffer);
    }

    void checkFillable(ByteBuffer[] buffers) {
        for (ByteBuffer buffer : buffers) {
            checkFillable(buffer);
        }
    }

    void checkPostable(ByteBuffer buffer, Options options) {
        if (options.has(Options.INJECT)) {
            checkAccessible(buffer);
        } else {
            checkKeepable(buffer);
        }
    }

    void checkPostable(ByteBuffer[] buffers, Options options) {
        for (ByteBuffer buffer : buffers) {
            checkPostable(buffer, options);
        }
    }
}
