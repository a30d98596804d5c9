package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Options;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A process with one RDM endpoint, which answers each line of standard input with one line. Arguments: a {@link Subject},
 * then optionally a {@link Progress} and an address to bind. Between lines it makes no call to Weft.
 */
final class Actor {
    private final Subject subject;
    private final Rig rig;
    private final Host host;
    private final Endpoint endpoint;
    private final DescriptorHoard hoard = new DescriptorHoard();
    private Op expected;

    private Actor(String[] args) {
        subject = Subject.parse(args[0]);
        rig = subject.rig(
                EndpointType.RDM,
                subject.hints().progress(args.length > 1 ? Progress.valueOf(args[1]) : Progress.AUTO));
        host = rig.host();
        endpoint = host.domain.openEndpoint(
                args.length > 2 ? host.options().bind(Address.parse(args[2])) : host.options());
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Actor actor = new Actor(args);
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null && !line.equals("return"); line = commands.readLine()) {
            System.out.println(actor.perform(line.split(" ", -1)));
        }
    }

    /** The words are JVM options and, if it needs any, its further arguments. */
    static List<String> command(Subject subject, Object... words) {
        return subject.command(Actor.class, words);
    }

    /** A new endpoint of this JVM, aimed at the actor, after one message each way. */
    static Side meet(Rig rig, Child actor, UnaryOperator<EndpointOptions> change) {
        Side side = rig.dial(addressOf(rig, actor), change);
        exchange(side, actor);
        return side;
    }

    static void exchange(Side side, Child actor) {
        actor.tell("echo");
        side.send(payload(1, SMALL)).ok();
        Side.expect(payload(1, SMALL), side::receiveFromPeer);
        assertThat(actor.nextLine(side.rig()))
                .as("the length that the actor received")
                .isEqualTo("" + SMALL);
    }

    static Address addressOf(Rig rig, Child actor) {
        return Address.parse(actor.ask(rig, "address"));
    }

    static RemoteRegion region(Rig rig, Child actor, String how, long size) {
        return new RemoteRegion(Long.parseLong(actor.ask(rig, how, size)), size);
    }

    private Object perform(String[] words) throws IOException, InterruptedException {
        return switch (words[0]) {
            case "address" -> endpoint.address();
            case "allocate" -> host.allocate(Long.parseLong(words[1])).remote().key();
            case "register" ->
                host.domain
                        .register(ByteBuffer.allocateDirect(Integer.parseInt(words[1])), REMOTE_READ, REMOTE_WRITE)
                        .remote()
                        .key();
            case "echo" -> echo();
            case "send" -> send(toward(words[1]), Integer.parseInt(words[2]));
            case "offer" -> toward(words[1]).sendTagged(blank(LARGE), 0).isDone();
            case "connect" -> connect(Address.parse(words[1]));
            case "add" ->
                add(toward(words[1]), new RemoteRegion(Long.parseLong(words[2]), 8), Integer.parseInt(words[3]));
            case "farewell" -> farewell(toward(words[1]), Integer.parseInt(words[2]), words[3]);
            case "all-to-all" ->
                allToAll(Stream.of(words).skip(1).map(this::toward).toList());
            case "events" -> events();
            case "source" ->
                rig.post(op -> endpoint.receive(blank(SMALL), op)).ok().peer();
            case "expect" -> expect(toward(words[1]));
            case "outcome" -> expected.await().status();
            case "fill" ->
                host.domain
                        .register(payload(1, Integer.parseInt(words[1])), REMOTE_READ)
                        .remote()
                        .key();
            case "sink" -> sink();
            case "drain" -> drain(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            case "drain-backwards" -> drainBackwards(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            case "serve" -> serve(Integer.parseInt(words[1]));
            case "census" -> Census.take();
            case "hoard" -> hoard.takeAllBut(Integer.parseInt(words[1]));
            case "idle" -> cpuNsWhileWaiting(Duration.parse(words[1]));
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    private Side toward(String address) {
        return rig.side(host, endpoint, Address.parse(address));
    }

    private boolean expect(Side side) {
        expected = side.receiveFromPeer(blank(1));
        return expected.isDone();
    }

    private int echo() {
        ByteBuffer buffer = blank(LARGE);
        Op.Result request = rig.post(op -> endpoint.receive(buffer, op)).ok();
        new Side(rig, host, endpoint, request.peer())
                .send(buffer.limit(request.length()), Options.TRANSMIT_COMPLETE)
                .ok();
        return request.length();
    }

    private static String send(Side side, int length) {
        side.send(payload(length, length), Options.TRANSMIT_COMPLETE).ok();
        return side.peer().route().orElseThrow();
    }

    private String connect(Address listener) {
        return send(subject.rig(EndpointType.MSG, subject.hints()).dial(listener, options -> options), SMALL);
    }

    private static String add(Side side, RemoteRegion region, int count) {
        IntStream.range(0, count)
                .mapToObj(i -> side.fetchAdd(region, 0, 1))
                .toList()
                .forEach(Op::ok);
        return side.peer().route().orElseThrow();
    }

    /** Sends one large message and many small ones, and then ends in the given way. */
    private String farewell(Side side, int count, String ending) {
        side.send(payload(0, LARGE)).ok();
        IntStream.range(0, count).forEach(i -> side.inject(payload(i, SMALL)));
        switch (ending) {
            case "close-and-halt" -> {
                endpoint.close();
                Runtime.getRuntime().halt(0);
            }
            case "exit" -> System.exit(0);
            default -> {}
        }
        return ending;
    }

    private int allToAll(List<Side> everyone) {
        List<Side> others = everyone.stream()
                .filter(side -> !side.peer().address().equals(endpoint.address()))
                .toList();
        ByteBuffer message = payload(1, LARGE);
        List<Op> sends = others.stream().map(side -> side.send(message)).toList();
        others.forEach(side -> Side.expect(message, side::receiveFromPeer));
        sends.forEach(Op::ok);
        return others.size();
    }

    /** Each unread event's kind, in order. */
    private List<String> events() {
        return Stream.generate(endpoint.events()::poll)
                .takeWhile(Objects::nonNull)
                .map(event -> event.getClass().getSimpleName())
                .toList();
    }

    /** Receives whatever comes, until it is killed. */
    private Void sink() throws InterruptedException {
        ByteBuffer buffer = blank(LARGE);
        while (true) {
            receive(buffer);
        }
    }

    /** Unlike the rig, it sleeps and keeps no record. Returns the length. */
    private int receive(ByteBuffer buffer) throws InterruptedException {
        int[] length = {-1};
        assertThat(endpoint.receive(buffer.clear(), null)).isTrue();
        while (length[0] < 0) {
            host.completions.await(completion -> length[0] = completion.length(), Rig.FOR_EVER);
        }
        return length[0];
    }

    /** Receives the payloads with the seeds from 0, in order. */
    private int drain(int count, int length) throws InterruptedException {
        ByteBuffer buffer = blank(length);
        for (int i = 0; i < count; i++) {
            assertSameBytes(buffer.limit(receive(buffer)), payload(i, length));
        }
        return count;
    }

    private int drainBackwards(int count, int length) {
        Side self = rig.side(host, endpoint, endpoint.address());
        for (int tag = count - 1; tag >= 0; tag--) {
            self.expectTagged(payload(tag, length), tag, 0);
        }
        return count;
    }

    /** Receives {@link ChurnCases#visit visits} in any order, and returns how many were different. */
    private int serve(int count) throws InterruptedException {
        ByteBuffer buffer = blank(LARGE);
        BitSet seen = new BitSet();
        for (int i = 0; i < count; i++) {
            int number = buffer.limit(receive(buffer)).getInt(0);
            assertSameBytes(buffer, ChurnCases.visit(number));
            seen.set(number);
            assertThat(events()).doesNotContain("Expired");
        }
        return seen.cardinality();
    }

    /** Half of the time in a wait, and half away from Weft, so that its own thread takes over. */
    private long cpuNsWhileWaiting(Duration time) throws InterruptedException {
        long before = cpuNs();
        long endNs = System.nanoTime() + time.toNanos() / 2;
        while (endNs - System.nanoTime() > 0) {
            host.completions.await(host, Duration.ofNanos(endNs - System.nanoTime()));
        }
        Thread.sleep(time.toMillis() / 2);
        return cpuNs() - before;
    }

    private static long cpuNs() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getAllThreadIds())
                .map(threads::getThreadCpuTime)
                .sum();
    }
}
