package dev.weft.kit.loop;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sources that worked lately. Those that poll memory are polled on every pass. Those that need a system call wait
 * for the selector, unless there is only one: reading it directly saves a call for each message. If it
 * stays busy it also leaves the selector, which saves the kernel 4% of a message's latency.
 */
final class BusySources {
    private Source[] sources = new Source[4];
    private Runnable[] preludes = {};
    private int count;
    private int kernelCount;
    private @Nullable Source disarmed;

    void signal(Source source) {
        source.signalled = true;
        if (!source.busy && !source.retired) {
            source.busy = true;
            source.worked = true;
            if (count == sources.length) {
                sources = Arrays.copyOf(sources, count * 2);
            }
            sources[count++] = source;
            kernelCount += source.pollsMemory ? 0 : 1;
            if (kernelCount > 1) {
                rearm();
            }
        }
    }

    private void rearm() {
        Source source = disarmed;
        disarmed = null;
        if (source != null && !source.retired && !source.arm()) {
            source.signalled = true;
        }
    }

    /** Whether only the selector can tell where the next work is. A caller with results need not hear of quiet peers at once. */
    boolean needSelector(boolean callerHasResults) {
        return kernelCount > 1 || (count == 0 && !callerHasResults);
    }

    boolean areAllInMemory() {
        return kernelCount == 0;
    }

    void runBeforeService(Runnable task) {
        preludes = Arrays.copyOf(preludes, preludes.length + 1);
        preludes[preludes.length - 1] = task;
    }

    boolean service() {
        for (Runnable prelude : preludes) {
            prelude.run();
        }
        boolean any = false;
        for (int i = 0; i < count; i++) {
            Source source = sources[i];
            if ((source.pollsMemory || source.signalled || kernelCount == 1) && !source.retired) {
                if (source.signalled) {
                    source.signalled = false;
                }
                if (source.service()) {
                    source.worked = true;
                    any = true;
                }
            }
        }
        return any;
    }

    /** Arms and drops all sources, or only those that did no work since the last call. Returns whether none is left. */
    @SuppressWarnings("ReferenceEquality") // sources are known by their identity
    boolean rest(boolean all) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            Source source = sources[i];
            boolean quiet = !source.retired && !source.signalled && (all || !source.worked);
            source.signalled |= quiet && !source.arm();
            if (source.retired || (quiet && !source.signalled)) {
                source.busy = false;
                kernelCount -= source.pollsMemory ? 0 : 1;
                disarmed = disarmed == source ? null : disarmed;
            } else {
                if (!all && source.worked && kernelCount == 1 && !source.pollsMemory) {
                    disarmed = source;
                    source.disarm();
                }
                source.worked = false;
                sources[kept++] = source;
            }
        }
        Arrays.fill(sources, kept, count, null);
        count = kept;
        return count == 0;
    }
}
