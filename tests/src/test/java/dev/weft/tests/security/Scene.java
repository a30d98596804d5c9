package dev.weft.tests.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.weft.Hints;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** What one test has opened, and all that Weft logs meanwhile. */
final class Scene implements AutoCloseable {
    private final Logger logger = Logger.getLogger("dev.weft");
    private final List<LogRecord> records = new CopyOnWriteArrayList<>();
    private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            records.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    Scene() {
        logger.setLevel(Level.ALL);
        logger.setUseParentHandlers(false);
        logger.addHandler(handler);
    }

    static void until(String what, BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long waitedNs = System.nanoTime() - startNs;
            assertThat(Duration.ofNanos(waitedNs)).as(what).isLessThan(Party.PATIENCE);
            LockSupport.parkNanos(Math.min(waitedNs / 4, 5_000_000));
        }
    }

    static long liveHeapBytes() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    Party party(Hints hints) {
        return own(new Party(hints));
    }

    List<String> logged(Level least) {
        return records.stream()
                .filter(record -> record.getLevel().intValue() >= least.intValue())
                .map(LogRecord::getMessage)
                .toList();
    }

    void awaitWarning(String part) {
        until("a warning with: " + part, () -> logged(Level.WARNING).stream().anyMatch(line -> line.contains(part)));
    }

    @Override
    public void close() {
        assertAll(opened.stream().map(resource -> resource::close));
        logger.removeHandler(handler);
        logger.setUseParentHandlers(true);
        logger.setLevel(null);
    }
}
