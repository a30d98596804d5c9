package dev.weft.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Address;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One process of a {@link Soak}, with a {@link SoakNode} for each subject. Arguments: its index, its life, a seed, and
 * for each subject {@code subject=address,address,...}. Any broken promise ends it, with the cause on standard error.
 */
final class SoakWorker {
    private SoakWorker() {}

    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            new AssertionError(thread.getName(), failure).printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        });
        Random seeds = new Random(Long.parseLong(args[2]));
        List<SoakNode> nodes = open(args, args[1], seeds);
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null && !line.equals("finish"); line = commands.readLine()) {
            String[] words = line.split(" ", -1);
            if (words[0].equals("reopen")) {
                close(nodes);
                nodes = open(args, words[1], seeds);
            }
            System.out.println(words[0].equals("work") ? work(nodes, Integer.parseInt(words[1]), words[2]) : "ready");
        }
        close(nodes);
    }

    private static List<SoakNode> open(String[] args, String life, Random seeds) {
        return Stream.of(args)
                .skip(3)
                .map(group -> group.split("=", -1))
                .map(group -> new SoakNode(
                        Subject.parse(group[0]),
                        Stream.of(group[1].split(",", -1)).map(Address::parse).toList(),
                        Integer.parseInt(args[0]),
                        Integer.parseInt(life),
                        new Random(seeds.nextLong())))
                .toList();
    }

    private static String work(List<SoakNode> nodes, int amount, String lives) {
        List<Integer> current =
                Stream.of(lives.split(",", -1)).map(Integer::valueOf).toList();
        List<SoakNode.Report> reports = nodes.stream().map(node -> node.work(amount, current)).toList().stream()
                .map(CompletableFuture::join)
                .toList();
        return reports.stream().mapToLong(SoakNode.Report::operations).sum() + " "
                + reports.stream().mapToLong(SoakNode.Report::bytes).sum();
    }

    private static void close(List<SoakNode> nodes) {
        nodes.stream().map(SoakNode::close).toList().forEach(CompletableFuture::join);
    }
}
