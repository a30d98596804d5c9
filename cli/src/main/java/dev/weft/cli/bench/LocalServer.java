package dev.weft.cli.bench;

import dev.weft.cli.Control;
import dev.weft.cli.ToolException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A server in a second JVM with this one's options. It dials us and ends with that connection, so it cannot outlive us
 * however we die.
 */
final class LocalServer implements Control.Listening, AutoCloseable {
    private static final long START_LIMIT_NS = TimeUnit.SECONDS.toNanos(60);
    private static final long EXIT_LIMIT_SECONDS = 3;

    private final long createdNs = System.nanoTime();
    private @Nullable Process process;

    Control start() {
        return Control.accept(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), this);
    }

    @Override
    public void started(InetSocketAddress bound) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                FiBench.class.getName(),
                FiBench.SERVE_PARENT,
                Control.text(bound)));
        try {
            process = new ProcessBuilder(command)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new ToolException("cannot start the peer", e);
        }
    }

    @Override
    public void stillWaiting() {
        if (process != null && !process.isAlive()) {
            throw new ToolException("the peer ended with status " + process.exitValue() + " before it connected");
        }
        if (System.nanoTime() - createdNs > START_LIMIT_NS) {
            throw new ToolException("the peer did not start within a minute");
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.onExit()
                    .completeOnTimeout(process, EXIT_LIMIT_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly()
                    .onExit()
                    .join();
        }
    }
}
