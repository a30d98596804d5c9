package dev.weft.collectives;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.futures.FutureEndpoint;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A rank of a job under test. It checks every collective, and prints one line about itself. */
final class Rank {
    private Rank() {}

    /** The command that starts a class of the tests. */
    static List<String> java(Class<?> main) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
    }

    public static void main(String[] args) throws Exception {
        try (Job job = Job.join()) {
            Group group = job.group();
            new Sweep(group, 5, 1, false).all();
            new Sweep(group, 30_001, 2, true).all();
            List<String> routes = IntStream.range(0, group.size())
                    .mapToObj(rank -> group.route(rank).orElse("-"))
                    .toList();
            Address first = group.addresses().get(0);
            String keys = group.rank() == group.size() - 1 ? ", " + tryKeys(job.hints(), first) : "";
            group.barrier();
            System.out.print(
                    group.rank() + " of " + group.size() + " on " + first.scheme() + " " + routes + keys + "\n");
        } catch (FabricException e) {
            System.out.print(e.getMessage() + "\n");
            System.exit(1);
        }
    }

    /** Sends to rank 0's endpoint, with the job's key and without. The group never receives untagged messages. */
    private static String tryKeys(Hints keyed, Address first) {
        return "with the key " + outcome(keyed, first) + ", without it "
                + outcome(Hints.of(keyed.type()).to(first), first);
    }

    private static String outcome(Hints hints, Address first) {
        try (FutureEndpoint endpoint = FutureEndpoint.open(hints)) {
            CompletableFuture<Void> send = endpoint.withTimeout(Duration.ofSeconds(Team.PATIENCE_SECONDS))
                    .send(endpoint.peer(first), ByteBuffer.allocate(0));
            return send.handle((sent, failure) -> failure == null ? "admitted" : "refused")
                    .join();
        }
    }
}
