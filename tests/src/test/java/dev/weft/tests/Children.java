package dev.weft.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The processes of one test, which end with it. */
final class Children implements AutoCloseable {
    private final List<Child> started = new ArrayList<>();

    Child start(List<String> command) throws IOException {
        Child child = new Child(command);
        started.add(child);
        return child;
    }

    /** Starts an {@link Actor}; the words are its options and, if it needs any, its further arguments. */
    Child actor(Subject subject, Object... words) throws IOException {
        return start(Actor.command(subject, words));
    }

    /** Starts a command that sees an empty {@code /dev/shm} of this size, and no other process's. */
    Child startWithOwnShm(String size, List<String> command) throws IOException, InterruptedException {
        // Only root may make a mount namespace without a user namespace around it.
        String flags = System.getProperty("user.name").equals("root") ? "-m" : "-rm";
        List<String> prefix = List.of(
                "sh",
                "-c",
                "exec unshare \"$@\"",
                "sh",
                flags,
                "sh",
                "-c",
                "mount -t tmpfs -o size=$0 tmpfs /dev/shm && exec \"$@\"",
                size);
        Process probe = Child.spawn(new ProcessBuilder(
                        Stream.concat(prefix.stream(), Stream.of("true")).toList())
                .redirectErrorStream(true));
        String complaint = new String(probe.getInputStream().readAllBytes(), UTF_8);
        Prerequisites.require(probe.waitFor() == 0, "this test needs unshare " + flags + " and a tmpfs: " + complaint);
        return start(Stream.concat(prefix.stream(), command.stream()).toList());
    }

    List<Child> all() {
        return started;
    }

    void tellAll(String line) {
        started.forEach(child -> child.tell(line));
    }

    @Override
    public void close() throws IOException {
        for (Child child : started) {
            child.close();
        }
    }
}
