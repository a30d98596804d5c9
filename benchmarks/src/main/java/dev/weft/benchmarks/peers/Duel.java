package dev.weft.benchmarks.peers;

import dev.weft.cli.Payloads;
import dev.weft.cli.bench.Pin;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times a library between this JVM and a second one, and prints the microseconds of one message for each size.
 *
 * <p>usage: Duel LIBRARY lat|stream SECONDS DIRECTORY SIZE...
 */
public final class Duel {
    /** A library, with the way in which it is used. */
    public enum Library {
        AERON_IPC,
        AERON_UDP,
        NETTY,
        NETTY_BLOCKING,
        JUCX
    }

    private static final String FOLLOWS = "weft.duel.follows";
    private static final int WINDOW = 64;
    private static final int ANSWER_BYTES = 8;
    private static final int CLOCKLESS_BYTES = 1 << 16;
    private static final long FIRST_WARM_UP_NS = 2_000_000_000L;
    private static final long WARM_UP_NS = 700_000_000;
    private static final long FAREWELL_NS = 50_000_000;

    /** The first byte of the messages in a size's last round. */
    private static final byte LAST = 1;

    private final Seat seat;
    private final Messenger messenger;
    private final boolean latency;
    private final int window;

    private Duel(Library library, Seat seat, boolean latency) throws IOException {
        this.seat = seat;
        this.latency = latency;
        window = latency ? 1 : WINDOW;
        messenger = switch (library) {
            case AERON_IPC, AERON_UDP -> new AeronMessenger(seat, library == Library.AERON_UDP);
            case NETTY, NETTY_BLOCKING -> new NettyMessenger(seat, library == Library.NETTY_BLOCKING);
            case JUCX -> new JucxMessenger(seat);
        };
    }

    public static void main(String[] arguments) throws IOException {
        // The libraries' threads must not keep a failed process alive.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        });
        boolean leads = !Boolean.getBoolean(FOLLOWS);
        if (leads) {
            startFollower(arguments);
        }
        long meanNs = (long) (Double.parseDouble(arguments[2]) * 1e9);
        List<Integer> sizes = Stream.of(arguments).skip(4).map(Integer::valueOf).toList();
        int capacity = Math.max(ANSWER_BYTES, Collections.max(sizes));
        Seat seat =
                new Seat(leads, Path.of(arguments[3]), Payloads.pageAligned(capacity), Payloads.pageAligned(capacity));
        Duel duel = new Duel(Library.valueOf(arguments[0]), seat, arguments[1].equals("lat"));
        Pin.run(leads ? 1 : 0, 2, System.err::println, () -> duel.run(sizes, meanNs));
        Runtime.getRuntime().halt(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static void startFollower(String[] arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(
                List.of("-D" + FOLLOWS + "=true", "-cp", System.getProperty("java.class.path"), Duel.class.getName()));
        command.addAll(List.of(arguments));
        Process follower = new ProcessBuilder(command).inheritIO().start();
        follower.onExit().thenRun(() -> {
            if (follower.exitValue() != 0) {
                Runtime.getRuntime().halt(1);
            }
        });
    }

    private void run(List<Integer> sizes, long meanNs) {
        for (int i = 0; i < sizes.size(); i++) {
            int bytes = sizes.get(i);
            if (seat.leads()) {
                seat.out().put(0, (byte) 0);
                nanosPerRound(bytes, i == 0 ? FIRST_WARM_UP_NS : WARM_UP_NS);
                System.out.println(nanosPerRound(bytes, meanNs) / 1e3 / (latency ? 2 : WINDOW));
                seat.out().put(0, LAST);
                lead(bytes);
            } else {
                messenger.expect(window, bytes);
                while (follow(bytes)) {}
            }
        }
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < FAREWELL_NS; ) {
            messenger.poll();
        }
    }

    private double nanosPerRound(int bytes, long durationNs) {
        int roundsPerClockRead = bytes > CLOCKLESS_BYTES ? 1 : 64;
        long startNs = System.nanoTime();
        long rounds = 0;
        do {
            for (int i = 0; i < roundsPerClockRead; i++) {
                lead(bytes);
            }
            rounds += roundsPerClockRead;
        } while (System.nanoTime() - startNs < durationNs);
        return (double) (System.nanoTime() - startNs) / rounds;
    }

    private void lead(int bytes) {
        messenger.send(window, bytes);
        messenger.expect(1, latency ? bytes : ANSWER_BYTES);
        messenger.drain();
    }

    /** Returns whether another round follows. */
    private boolean follow(int bytes) {
        messenger.drain();
        boolean more = seat.in().get(0) != LAST;
        if (latency) {
            messenger.send(1, bytes);
        }
        if (more) {
            messenger.expect(window, bytes);
        }
        if (!latency) {
            messenger.send(1, ANSWER_BYTES);
        }
        return more;
    }
}
