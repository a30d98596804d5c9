package dev.weft.tests.fuzz;

import static dev.weft.tests.fuzz.Target.check;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.weft.Access;
import dev.weft.AddressFormat;
import dev.weft.ClaimedMessage;
import dev.weft.Completion;
import dev.weft.Device;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Fabric;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Progress;
import dev.weft.RegionOptions;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Threading;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** An endpoint whose user and whose one peer are both the fuzzer. The user keeps to the rules, and the peer need not. */
final class Engine extends TransportProvider {
    private static final int GUARD_BYTES = 8;
    private static final int REGION_BYTES = 256;
    private static final int MAX_STEPS = 200;
    private static final Integer[] LENGTHS = {0, 8, 64, 300, 5000, 70_000};
    private static final RemoteRegion THEIRS = new RemoteRegion(1, 1 << 20);

    private final FuzzedDataProvider data;
    private final ScriptedTransport transport = new ScriptedTransport();
    private final List<Posted> posted = new ArrayList<>();
    private Endpoint endpoint;
    private Peer peer;

    /** An operation, with its buffer between two guards. */
    private static final class Posted {
        final ByteBuffer whole;
        final ByteBuffer buffer;
        boolean receivesMany;
        ByteBuffer atCompletion;

        Posted(int length) {
            whole = ByteBuffer.allocate(length + 2 * GUARD_BYTES);
            buffer = whole.duplicate().position(GUARD_BYTES).limit(GUARD_BYTES + length);
        }
    }

    Engine(FuzzedDataProvider data) {
        this.data = data;
    }

    @Override
    public String name() {
        return ScriptedTransport.ADDRESS.scheme();
    }

    @Override
    public void discover(Hints hints, Findings findings) {}

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        return transport;
    }

    private Info info() {
        Hints hints = Hints.of(EndpointType.RDM)
                .provider(name())
                .threading(Threading.DOMAIN)
                .progress(Progress.MANUAL)
                .set(Settings.LINGER, Duration.ZERO)
                .set(Settings.SEND_LIMIT, 16)
                .set(Settings.RECEIVE_LIMIT, 16)
                .set(Settings.UNEXPECTED_BYTES, data.consumeBoolean() ? 0 : 100_000)
                .set(Settings.UNEXPECTED_HEADERS, 0);
        Device device = new Device(
                name(), name(), AddressFormat.IPV4, null, Device.Kind.KERNEL_STREAM, Device.Role.LOOPBACK, 0);
        return new Info(this, offer(device, EndpointType.RDM, name(), false), hints, 1, "");
    }

    void run() {
        ByteBuffer memory = ByteBuffer.allocateDirect(3 * REGION_BYTES);
        Fabric fabric = info().openFabric();
        try {
            Domain domain = fabric.openDomain();
            endpoint = domain.openEndpoint(domain.openCompletionQueue());
            domain.register(
                    memory.slice(0, REGION_BYTES),
                    RegionOptions.of(Access.REMOTE_READ).key(1));
            MemoryRegion writable = domain.register(
                    memory.slice(REGION_BYTES, REGION_BYTES),
                    RegionOptions.of(Access.REMOTE_READ, Access.REMOTE_WRITE).key(0));
            converse(new HostilePeer(data, transport.arrive()), writable);
        } finally {
            close(fabric);
        }
        ByteBuffer zeros = ByteBuffer.allocate(REGION_BYTES);
        check(
                memory.slice(0, REGION_BYTES).equals(zeros)
                        && memory.slice(2 * REGION_BYTES, REGION_BYTES).equals(zeros),
                "memory changes only where peers may write");
        for (Posted each : posted) {
            check(each.atCompletion != null, "an accepted operation completes");
            check(each.whole.equals(each.atCompletion), "a buffer is left alone after its completion");
            check(
                    each.whole.getLong(0) == 0 && each.whole.getLong(each.buffer.limit()) == 0,
                    "nothing is written outside a buffer");
        }
    }

    private void converse(HostilePeer hostile, MemoryRegion writable) {
        peer = endpoint.peers().insert(HostilePeer.ADDRESS);
        for (int step = 0; step < MAX_STEPS && data.remainingBytes() > 0 && hostile.isConnected(); step++) {
            switch (data.consumeInt(0, 15)) {
                case 0, 1, 2, 3 -> post();
                case 4 -> takeUnexpected();
                case 5 -> {
                    if (posted.isEmpty() || data.consumeBoolean()) {
                        writable.close();
                    } else {
                        endpoint.cancel(data.pickValue(posted));
                    }
                }
                default -> hostile.act();
            }
            poll();
        }
        hostile.leave();
        poll();
    }

    private void post() {
        long tag = data.consumeInt(0, 1);
        Options options = data.pickValue(
                List.of(Options.NONE, Options.DELIVERY_COMPLETE, Options.TRANSMIT_COMPLETE, Options.FENCE));
        post(
                switch (data.consumeInt(0, 8)) {
                    case 0 -> (b, op) -> endpoint.receive(data.consumeBoolean() ? peer : null, b, op);
                    case 1 -> (b, op) -> endpoint.tagged().receive(null, b, tag, data.consumeInt(-1, 0), op);
                    case 2 -> (b, op) -> endpoint.send(peer, b, b.position(), b.remaining(), 0, options, op);
                    case 3 ->
                        (b, op) -> endpoint.tagged().send(peer, b, b.position(), b.remaining(), tag, 0, options, op);
                    case 4 -> (b, op) -> endpoint.rma().read(peer, THEIRS, 0, b, op);
                    case 5 ->
                        (b, op) ->
                                endpoint.rma().write(peer, THEIRS, 0, b, b.position(), b.remaining(), 0, options, op);
                    case 6 -> (b, op) -> endpoint.atomics().fetchAdd(peer, THEIRS, 0, 1, op);
                    case 7 -> (b, op) -> endpoint.flush(peer, op);
                    default ->
                        (b, op) -> {
                            op.receivesMany = true;
                            return b.hasRemaining() && endpoint.receiveMany(b, 8, op);
                        };
                });
    }

    private boolean post(BiPredicate<ByteBuffer, Posted> call) {
        Posted op = new Posted(data.pickValue(LENGTHS));
        return call.test(op.buffer, op) && posted.add(op);
    }

    private void takeUnexpected() {
        ClaimedMessage message = endpoint.tagged().claim(null, 0, -1);
        if (message != null && !(data.consumeBoolean() && post(message::receive))) {
            message.discard();
        }
    }

    private void poll() {
        endpoint.completions().poll(this::complete);
        for (Event event; (event = endpoint.events().poll()) != null; ) {
            check(
                    transport.links.getFirst().aborted == event instanceof Event.PeerFailed,
                    "only a failed peer is not waited for");
            Throwable cause =
                    event instanceof Event.PeerFailed failed ? failed.cause().getCause() : null;
            if (cause != null && !(cause instanceof IOException)) {
                throw new AssertionError("no check caught the input", cause);
            }
        }
    }

    private void complete(Completion completion) {
        if (completion.context() instanceof Posted op) {
            check(op.atCompletion == null, "an operation completes once");
            check(
                    completion.length() >= 0 && completion.length() <= Math.max(op.buffer.remaining(), Long.BYTES),
                    "a completion's length lies within the buffer");
            if (!op.receivesMany || completion.operation() != Operation.RECEIVE) {
                op.atCompletion = ByteBuffer.allocate(op.whole.capacity()).put(0, op.whole, 0, op.whole.capacity());
            }
        }
    }

    private void close(Fabric fabric) {
        try {
            fabric.close();
        } catch (FabricException undelivered) {
            // There is no linger.
        }
        try {
            while (endpoint.completions().poll(this::complete) > 0) {}
        } catch (IllegalStateException drained) {
            // A closed queue hands out what it holds first.
        }
    }
}
