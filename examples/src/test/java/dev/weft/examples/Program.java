package dev.weft.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A child process, with its errors among its output. It is killed if it hangs. */
public final class Program implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 120;

    private final Process process;

    public Program(List<String> command) throws IOException {
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS).execute(process::destroyForcibly);
    }

    /** Runs {@code java} with this JVM's class path. */
    public static Program java(String... arguments) throws IOException {
        return java(List.of(), arguments);
    }

    /** The same, started by another command. */
    public static Program java(List<String> starter, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(starter);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return new Program(command);
    }

    /** The starter of a job on loopback. */
    public static List<String> mpiexec(int ranks) throws IOException, InterruptedException {
        String mpiexec = "../.ci/isolated mpiexec.hydra -n " + ranks;
        Prerequisites.requireCommand(mpiexec + " true", "root, mpich, iproute2 and util-linux");
        return List.of(mpiexec.split(" "));
    }

    public String readLine() throws IOException {
        return process.inputReader().readLine();
    }

    /** The rest of the output of a program that must succeed. */
    public String output() throws InterruptedException {
        String output = process.inputReader().lines().collect(joining("\n"));
        assertThat(process.waitFor()).as("the exit status, after:%n%s", output).isZero();
        return output;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
