package dev.weft.tests;

import static dev.weft.tests.SoakNode.check;

import dev.weft.Access;
import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.Completion;
import dev.weft.DataType;
import dev.weft.Domain;
import dev.weft.MemoryRegion;
import dev.weft.Options;
import dev.weft.RegionOptions;
import dev.weft.RemoteRegion;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A node's two regions, one allocated and one registered, and its reads, writes and atomics on those of its peers. Each
 * worker has a slice of every region to itself, and keeps a model of it. Behind the slice are its mailboxes, whose bytes
 * the owner checks when a write with remote data tells it to.
 */
final class SoakMemory {
    private static final int SLICE_BYTES = SoakNode.MAX_BYTES;

    /** A word that is 1 while the owner has yet to check, and then the bytes. Lives take turns among them. */
    private static final int MAILBOX_BYTES = 2048;

    private static final int MAILBOXES = 16;
    private static final int SHARE_BYTES = SLICE_BYTES + MAILBOXES * MAILBOX_BYTES;
    private static final int REGION_BYTES = Soak.WORKERS * SHARE_BYTES;
    private static final int WINDOW = 4;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final SoakNode node;
    private final Random random;
    private final List<ByteBuffer> regions;
    private final Map<List<Integer>, Lane> lanes = new HashMap<>();

    SoakMemory(SoakNode node, Domain domain) {
        this.node = node;
        random = node.random;
        RegionOptions open = RegionOptions.of(Access.REMOTE_READ, Access.REMOTE_WRITE);
        MemoryRegion allocated = domain.allocate(REGION_BYTES, open.key(key(node.life, 0)));
        ByteBuffer registered = ByteBuffer.allocateDirect(REGION_BYTES).order(ByteOrder.nativeOrder());
        domain.register(registered, open.key(key(node.life, 1)));
        regions = List.of(allocated.buffer(), registered);
    }

    private static long key(int life, int region) {
        return 2L * life + region;
    }

    private static int mailboxAt(int writer, int life) {
        return writer * SHARE_BYTES + SLICE_BYTES + life % MAILBOXES * MAILBOX_BYTES;
    }

    List<Runnable> posters() {
        return node.others.stream()
                .flatMap(other -> Stream.<Runnable>of(() -> post(other, 0), () -> post(other, 1)))
                .toList();
    }

    private void post(SoakNode.Other to, int region) {
        if (to.life > 0) {
            lanes.compute(
                            List.of(to.index, region),
                            (name, lane) -> lane != null && lane.life == to.life ? lane : new Lane(to, region))
                    .post();
        }
    }

    /** The data is the key that the writer's own region of this kind has, and the seed of the bytes. */
    void notified(SoakNode.Other writer, long data) {
        int writersKey = (int) (data >>> 32);
        ByteBuffer region = regions.get(writersKey % 2);
        int at = mailboxAt(writer.index, writersKey / 2);
        node.checkBytes(region.slice(at + Long.BYTES, MAILBOX_BYTES - Long.BYTES), (int) data);
        LONGS.setVolatile(region, at, 0L);
    }

    /** The traffic to one region of one life. Writes and atomics apply in order, so the model changes at the post. */
    private final class Lane {
        private final SoakNode.Other to;
        private final int region;
        private final int life;
        private final RemoteRegion remote;
        private final int sliceAt = node.index * SHARE_BYTES;
        private final int mailboxAt = mailboxAt(node.index, node.life);
        private final ByteBuffer model = ByteBuffer.allocate(SLICE_BYTES).order(ByteOrder.nativeOrder());
        private boolean sliceWritten;
        private boolean mailboxCleared;
        private boolean holdsMailbox;
        private boolean reading;
        private boolean injected;
        private boolean failed;
        private int inFlight;

        Lane(SoakNode.Other to, int region) {
            this.to = to;
            this.region = region;
            life = to.life;
            remote = new RemoteRegion(key(life, region), REGION_BYTES);
        }

        void post() {
            for (int i = 0; i < WINDOW && inFlight < WINDOW && !reading && !failed; i++) {
                if (!sliceWritten) {
                    sliceWritten = write(0, SLICE_BYTES);
                } else if (!mailboxCleared) {
                    mailboxCleared = node.endpoint.rma().inject(to.peer, remote, mailboxAt, Payloads.blank(Long.BYTES));
                } else if (holdsMailbox) {
                    holdsMailbox = !notifyOwner();
                } else {
                    postAny();
                }
            }
        }

        private void postAny() {
            int length = node.someSize(SLICE_BYTES);
            int at = random.nextInt(SLICE_BYTES - length + 1);
            int word = random.nextInt(SLICE_BYTES / Long.BYTES) * Long.BYTES;
            Atomics atomics = node.endpoint.atomics();
            long before = model.getLong(word);
            long operand = random.nextLong();
            Consumer<Completion> fetchedRight = completion -> check(completion.value() == before, "a fetched value");
            switch (random.nextInt(10)) {
                case 0, 1, 2 -> write(at, length);
                case 3, 4 -> read(at, length);
                case 5 -> inject(at, Math.min(length, 256));
                case 6 -> {
                    if (post(c -> atomics.fetchAdd(to.peer, remote, sliceAt + word, operand, c), fetchedRight)) {
                        model.putLong(word, before + operand);
                    }
                }
                case 7 -> {
                    if (post(
                            c -> atomics.compareSwap(to.peer, remote, sliceAt + word, before, operand, c),
                            fetchedRight)) {
                        model.putLong(word, operand);
                    }
                }
                case 8 -> xor(at, Math.min(length, Atomics.MAX_BYTES));
                default ->
                    post(
                            c -> atomics.compareSwap(to.peer, remote, mailboxAt, 0, 1, c),
                            completion -> holdsMailbox |= completion.value() == 0);
            }
        }

        private boolean write(int at, int length) {
            ByteBuffer bytes = Payloads.fill(node.borrow(length), random.nextInt());
            boolean accepted = post(
                    c -> node.endpoint.rma().write(to.peer, remote, sliceAt + at, bytes, c), bytes, completion -> {});
            if (accepted) {
                model.put(at, bytes, 0, length);
            }
            return accepted;
        }

        private void inject(int at, int length) {
            ByteBuffer bytes = Payloads.payload(random.nextInt(), length);
            if (node.endpoint.rma().inject(to.peer, remote, sliceAt + at, bytes)) {
                model.put(at, bytes, 0, length);
                injected = true;
            }
        }

        private void read(int at, int length) {
            ByteBuffer into = node.borrow(length);
            Options options = inFlight > 0 || injected ? Options.FENCE : Options.NONE;
            reading = post(
                    c -> node.endpoint.rma().read(to.peer, remote, sliceAt + at, into, 0, length, options, c),
                    into,
                    completion -> {
                        node.checkBytes(into, model.slice(at, length));
                        reading = false;
                        injected = false;
                    });
        }

        private void xor(int at, int length) {
            ByteBuffer operands = Payloads.payload(random.nextInt(), length);
            ByteBuffer before = Payloads.copy(model.slice(at, length));
            ByteBuffer results = Payloads.blank(length);
            if (length > 0
                    && post(
                            c -> node.endpoint
                                    .atomics()
                                    .fetch(
                                            to.peer,
                                            remote,
                                            sliceAt + at,
                                            AtomicOp.BITWISE_XOR,
                                            DataType.UINT8,
                                            operands,
                                            results,
                                            Options.NONE,
                                            c),
                            completion -> node.checkBytes(results, before))) {
                for (int i = 0; i < length; i++) {
                    model.put(at + i, (byte) (before.get(i) ^ operands.get(i)));
                }
            }
        }

        private boolean notifyOwner() {
            int seed = random.nextInt(Integer.MAX_VALUE);
            ByteBuffer bytes = Payloads.payload(seed, MAILBOX_BYTES - Long.BYTES);
            long data = key(node.life, region) << 32 | seed;
            return post(
                    c -> node.endpoint.rma().writeWithData(to.peer, remote, mailboxAt + Long.BYTES, bytes, data, c),
                    completion -> {});
        }

        private boolean post(Predicate<Object> call, Consumer<Completion> onSuccess) {
            return post(call, node.borrow(0), onSuccess);
        }

        private boolean post(Predicate<Object> call, ByteBuffer borrowed, Consumer<Completion> onSuccess) {
            boolean accepted = node.post(call, completion -> {
                inFlight--;
                if (!completion.ok()) {
                    failed = true;
                    to.blame(life, "a " + completion.operation() + " failed: " + completion.cause());
                } else if (!failed) {
                    onSuccess.accept(completion);
                    to.successes[2 + region] += life == to.life ? 1 : 0;
                }
                node.giveBack(borrowed);
            });
            if (accepted) {
                inFlight++;
            } else {
                node.giveBack(borrowed);
            }
            return accepted;
        }
    }
}
