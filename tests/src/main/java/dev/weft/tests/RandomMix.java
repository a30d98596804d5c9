package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.Capability.ATOMIC;
import static dev.weft.Capability.DIRECTED_RECV;
import static dev.weft.Capability.REMOTE_CQ_DATA;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.AtomicOp;
import dev.weft.Capability;
import dev.weft.DataType;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.MemoryRegion;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRange;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A seeded mix of operations among several endpoints. A model writes each endpoint's script and predicts every result;
 * the scripts then run interleaved at random. {@code -Dweft.kit.seed} chooses another mix.
 *
 * <p>The scripts cannot deadlock: every queue takes its steps in the order of writing, so the oldest unfinished batch
 * can always be posted whole.
 */
final class RandomMix {
    private static final int BATCH = 3;
    private static final int STEPS = 500;
    private static final int AREA_BYTES = 100_000;
    private static final int[] SIZE_BOUNDS = {9, 9, 300, 300, 5000, 5000, 70_000, AREA_BYTES};
    private static final List<Options> LEVELS =
            List.of(Options.NONE, Options.NONE, Options.QUIET, Options.TRANSMIT_COMPLETE, Options.DELIVERY_COMPLETE);

    private record Step(Predicate<Op> post, Status status, Consumer<Op.Result> check) {}

    /** The traffic from one endpoint to another, with a region that only it uses. */
    private static final class Lane {
        final int id;
        final Side from;
        final Side to;
        final MemoryRegion region;
        final ByteBuffer model = blank(AREA_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        boolean reading;

        Lane(int id, Side from, Side to, MemoryRegion region) {
            this.id = id;
            this.from = from;
            this.to = to;
            this.region = region;
        }

        /** A change must not pass the read before it. */
        Options afterReads() {
            Options options = reading ? Options.FENCE : Options.NONE;
            reading = false;
            return options;
        }
    }

    private final Rig rig;
    private final Random random;
    private final List<Lane> lanes = new ArrayList<>();
    private final Map<Endpoint, Queue<Step>> sends = new LinkedHashMap<>();
    private final Map<Endpoint, Queue<Step>> receives = new LinkedHashMap<>();
    private final List<Long> remoteData = new ArrayList<>();

    private RandomMix(Rig rig, long seed) {
        this.rig = rig;
        random = new Random(seed);
    }

    @Rule({"1.1", "2.2", "2.3", "3.2", "4.5"})
    @Needs(
            value = {TAGGED, RMA, ATOMIC, DIRECTED_RECV, REMOTE_CQ_DATA, Capability.FENCE},
            depth = BATCH)
    static void aRandomMixMatchesTheModel(Rig rig) {
        long seed = Long.getLong("weft.kit.seed", 1);
        try {
            new RandomMix(rig, seed).run();
        } catch (AssertionError e) {
            throw new AssertionError("with seed " + seed + ": " + e.getMessage(), e);
        }
    }

    private void run() {
        List<Host> hosts = List.of(rig.host(), rig.host(), rig.host());
        connect(hosts);
        List<Consumer<Lane>> kinds =
                List.of(this::messages, this::messages, this::write, this::write, this::read, this::add, this::oddity);
        for (int i = 0; i < STEPS; i++) {
            pick(kinds).accept(pick(lanes));
        }
        lanes.forEach(this::flush);
        play();
        for (Lane lane : lanes) {
            assertSameBytes(lane.region.buffer(), lane.model);
        }
        rig.until(
                "the remote data",
                () -> hosts.stream().mapToInt(host -> host.remoteWrites.size()).sum() >= remoteData.size());
        assertThat(hosts.stream()
                        .flatMap(host -> host.remoteWrites.stream())
                        .map(write -> write.data().orElseThrow()))
                .containsExactlyInAnyOrderElementsOf(remoteData);
        hosts.forEach(host -> host.remoteWrites.clear());
    }

    private void connect(List<Host> hosts) {
        List<Endpoint> endpoints =
                rig.is(EndpointType.RDM) ? hosts.stream().map(Host::open).toList() : List.of();
        for (int i = 0; i < hosts.size(); i++) {
            int j = (i + 1) % hosts.size();
            Host a = hosts.get(i);
            Host b = hosts.get(j);
            Rig.Pair pair = endpoints.isEmpty()
                    ? rig.join(a, a.options(), b, b.options())
                    : new Rig.Pair(
                            rig.side(a, endpoints.get(i), endpoints.get(j).address()),
                            rig.side(b, endpoints.get(j), endpoints.get(i).address()));
            lanes.add(new Lane(2 * i, pair.a(), pair.b(), b.allocate(AREA_BYTES)));
            ByteBuffer memory = ByteBuffer.allocateDirect(AREA_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            lanes.add(new Lane(2 * i + 1, pair.b(), pair.a(), a.domain.register(memory, REMOTE_READ, REMOTE_WRITE)));
        }
    }

    private void play() {
        List<Queue<Step>> scripts = Stream.concat(sends.values().stream(), receives.values().stream())
                .toList();
        List<Op> posted = new ArrayList<>();
        rig.until("the scripts to be posted", () -> {
            for (int turn = random.nextInt(12); turn > 0; turn--) {
                Queue<Step> script = pick(scripts);
                Step step = script.peek();
                Op op = step == null ? null : rig.tryPost(step.post());
                if (step != null && op != null) {
                    script.remove();
                    posted.add(op.whenDone(result -> {
                        assertThat(result.status()).as("%s", result).isEqualTo(step.status());
                        step.check().accept(result);
                    }));
                }
            }
            return scripts.stream().allMatch(Queue::isEmpty);
        });
        posted.stream().filter(Op::owesCompletion).forEach(Op::await);
    }

    private record Message(long tag, ByteBuffer bytes, long data) {}

    /** A few messages, then receives in another order. The tag's high bits name the lane, so any source will do. */
    private void messages(Lane lane) {
        boolean tagged = random.nextInt(4) > 0;
        List<Message> waiting = new ArrayList<>();
        for (int i = random.nextInt(BATCH); i >= 0; i--) {
            long tag = tagged ? (long) lane.id << 32 | random.nextInt(4) : 0;
            Message message = new Message(tag, payload(random.nextInt(), size()), random.nextLong());
            waiting.add(message);
            Options options = level(message.bytes()).and(Options.DATA);
            ByteBuffer[] parts = parts(message.bytes());
            Side from = lane.from;
            script(
                    sends,
                    from,
                    op -> tagged
                            ? from.endpoint()
                                    .tagged()
                                    .send(from.peer(), parts, tag, message.data(), op.with(options), op)
                            : from.endpoint().send(from.peer(), parts, message.data(), op.with(options), op),
                    Status.OK,
                    result -> {});
        }
        while (!waiting.isEmpty()) {
            long tag = pick(waiting).tag();
            long ignore = random.nextInt(4);
            Message match = waiting.stream()
                    .filter(message -> ((message.tag() ^ tag) & ~ignore) == 0)
                    .findFirst()
                    .orElseThrow();
            waiting.remove(match);
            receive(lane, tagged, tag, ignore, match);
        }
    }

    private void receive(Lane lane, boolean tagged, long tag, long ignore, Message match) {
        int length = match.bytes().remaining();
        int room = random.nextInt(8) == 0 ? length / 2 : length + random.nextInt(3);
        ByteBuffer into = blank(room);
        ByteBuffer[] parts = parts(into);
        Side to = lane.to;
        Peer source = tagged && random.nextBoolean() ? null : to.peer();
        script(
                receives,
                to,
                op -> tagged
                        ? to.endpoint().tagged().receive(source, parts, tag, ignore, op)
                        : to.endpoint().receive(source, parts, op),
                room < length ? Status.TRUNCATED : Status.OK,
                result -> {
                    assertThat(result)
                            .returns(OptionalLong.of(match.data()), Op.Result::data)
                            .returns(match.tag(), Op.Result::tag)
                            .returns(to.peer(), Op.Result::peer);
                    assertSameBytes(
                            into.slice(0, result.length()), match.bytes().slice(0, Math.min(room, length)));
                });
    }

    private void write(Lane lane) {
        ByteBuffer bytes = payload(random.nextInt(), size());
        int length = bytes.remaining();
        int offset = random.nextInt(AREA_BYTES - length + 1);
        long data = random.nextLong();
        Options options = level(bytes).and(lane.afterReads()).and(random.nextInt(4) == 0 ? Options.DATA : Options.NONE);
        if (options.has(Options.DATA)) {
            remoteData.add(data);
        }
        lane.model.put(offset, bytes, 0, length);
        Side from = lane.from;
        script(
                sends,
                from,
                op -> from.endpoint()
                        .rma()
                        .write(from.peer(), lane.region.remote(), offset, bytes, 0, length, data, op.with(options), op),
                Status.OK,
                result -> {});
    }

    private void read(Lane lane) {
        int length = size();
        RemoteRange range = new RemoteRange(lane.region.remote(), random.nextInt(AREA_BYTES - length + 1), length);
        ByteBuffer expected = Payloads.copy(lane.model.slice((int) range.offset(), length));
        ByteBuffer into = blank(length);
        ByteBuffer[] parts = parts(into);
        lane.reading = true;
        Side from = lane.from;
        script(
                sends,
                from,
                op -> from.endpoint().rma().read(from.peer(), List.of(range), parts, Options.FENCE, op),
                Status.OK,
                result -> assertSameBytes(into, expected));
    }

    private void add(Lane lane) {
        int offset = 8 * random.nextInt(AREA_BYTES / 8);
        long earlier = lane.model.getLong(offset);
        ByteBuffer addend = payload(random.nextInt(), 8);
        lane.model.putLong(offset, earlier + addend.getLong(0));
        Options options = lane.afterReads();
        ByteBuffer fetched = blank(8);
        Side from = lane.from;
        script(
                sends,
                from,
                op -> from.endpoint()
                        .atomics()
                        .fetch(
                                from.peer(),
                                lane.region.remote(),
                                offset,
                                AtomicOp.SUM,
                                DataType.INT64,
                                addend,
                                fetched,
                                options,
                                op),
                Status.OK,
                result -> assertThat(fetched.getLong(0)).isEqualTo(earlier));
    }

    /** Operations that must disturb nothing. */
    private void oddity(Lane lane) {
        Side from = lane.from;
        Endpoint endpoint = from.endpoint();
        ByteBuffer bytes = payload(1, size() + 1);
        switch (random.nextInt(3)) {
            case 0 -> flush(lane);
            case 1 ->
                script(
                        sends,
                        from,
                        op -> endpoint.rma().write(from.peer(), lane.region.remote(), AREA_BYTES, bytes, op),
                        Status.OUT_OF_RANGE,
                        result -> {});
            default ->
                script(
                        receives,
                        from,
                        op -> endpoint.tagged().receive(bytes, -1, op) && endpoint.cancel(op),
                        Status.CANCELLED,
                        result -> {});
        }
    }

    private void flush(Lane lane) {
        script(sends, lane.from, op -> lane.from.endpoint().flush(lane.from.peer(), op), Status.OK, result -> {});
    }

    private static void script(
            Map<Endpoint, Queue<Step>> scripts,
            Side side,
            Predicate<Op> post,
            Status status,
            Consumer<Op.Result> check) {
        scripts.computeIfAbsent(side.endpoint(), endpoint -> new ArrayDeque<>()).add(new Step(post, status, check));
    }

    private Options level(ByteBuffer bytes) {
        return bytes.remaining() <= rig.info.offer().maxInjectBytes() && random.nextBoolean()
                ? Options.INJECT
                : pick(LEVELS);
    }

    private ByteBuffer[] parts(ByteBuffer buffer) {
        return Payloads.split(
                buffer,
                random.ints(random.nextInt(3), 0, buffer.limit() + 1).sorted().toArray());
    }

    private int size() {
        return random.nextInt(SIZE_BOUNDS[random.nextInt(SIZE_BOUNDS.length)]);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
