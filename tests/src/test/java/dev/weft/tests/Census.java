package dev.weft.tests;

import java.io.File;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * What a process holds.
 *
 * @param sharedKib the shared memory that it maps, before any collection
 * @param sharedFiles the files under {@code /dev/shm} that bear its process id
 * @param heapKib its live objects
 * @param bufferKib its live direct and mapped buffers
 */
record Census(long descriptors, long threads, long sharedKib, long sharedFiles, long heapKib, long bufferKib) {
    static Census take() throws IOException, InterruptedException {
        long sharedKib = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssShmem"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
        System.gc();
        Thread.sleep(50); // Cleaners run on another thread.
        System.gc();
        long heapBytes = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        long bufferBytes = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
        return new Census(
                new File("/proc/self/fd").list().length,
                countThreads(),
                sharedKib,
                countSharedFiles(),
                heapBytes >> 10,
                bufferBytes >> 10);
    }

    /** JNA's search for libraries starts a process, and the JDK keeps the thread that waited for it for a minute. */
    private static long countThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.getName().startsWith("process reaper"))
                .count();
    }

    static long countSharedFiles() throws IOException {
        String[] names = new File("/dev/shm/weft-" + Files.getAttribute(Path.of("/proc/self"), "unix:uid")).list();
        String own = ProcessHandle.current().pid() + "-";
        return names == null
                ? 0
                : Stream.of(names).filter(name -> name.startsWith(own)).count();
    }

    /** Asks an {@link Actor}. */
    static Census of(Rig rig, Child actor) {
        long[] numbers = Stream.of(actor.ask(rig, "census").split("\\D+"))
                .skip(1)
                .mapToLong(Long::parseLong)
                .toArray();
        return new Census(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]);
    }
}
