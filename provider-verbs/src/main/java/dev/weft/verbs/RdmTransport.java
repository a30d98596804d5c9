package dev.weft.verbs;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Info;
import dev.weft.Settings;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Pin;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.RegionMemory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The transport of an RDM domain: links over reliable queue pairs, set up by rdma_cm. */
final class RdmTransport extends VerbsTransport {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String NOT_NOW = "Weft: not now: ";

    /** What InfiniBand lets a rejection carry. */
    private static final int MAX_REJECTION_BYTES = 148;

    final int slotBytes = Slots.sizeFor(Registration.LOCKABLE_BYTES);
    final BounceBuffers bounce;

    /** A queue pair is connected before its peer has proved anything, and the device's keys can be guessed. */
    final boolean allowsRdma;

    private final List<RcPool> pools = new ArrayList<>();
    private final Map<Long, RcLink> links = new HashMap<>();

    RdmTransport(Info info, Reactor reactor, Context context) throws IOException {
        super(info, reactor, context);
        allowsRdma = !info.protection().isOn();
        bounce = new BounceBuffers(context, slotBytes, allowsRdma);
        context.addUser(reason -> links.values().forEach(link -> link.fail(new IOException(reason))));
    }

    /** Polls until the device is done or the time has run out, and returns whether it is done. */
    @SuppressWarnings("ThreadPriorityCheck") // a software device may need this very core
    static boolean spin(Runnable poll, BooleanSupplier isDone, long timeoutNs) {
        long startNs = System.nanoTime();
        poll.run();
        while (!isDone.getAsBoolean() && System.nanoTime() - startNs < timeoutNs) {
            Thread.yield();
            poll.run();
        }
        return isDone.getAsBoolean();
    }

    /** What a rejection means. The engine dials again after an {@link IOException}. */
    static Exception refusal(byte[] privateData) {
        String text = new String(privateData, StandardCharsets.US_ASCII).replaceAll("[^ -~]", "");
        if (text.isEmpty()) { // The kernel rejects for an end that closes during the set-up, with no data.
            return new IOException("it closed during the set-up, or is not an RDM endpoint");
        }
        return text.startsWith(NOT_NOW)
                ? new IOException("it answers: " + text.substring(NOT_NOW.length()))
                : stranger();
    }

    static FabricException stranger() {
        return new FabricException("it is not an RDM endpoint of this version of Weft");
    }

    @Override
    public Listener listen(@Nullable Address address, Settings settings, Consumer<Link> accepted) throws IOException {
        return CmListener.open(context.cm(), address, (bound, request) -> answer(request, bound.port(), accepted));
    }

    private void answer(CmId.Event request, int port, Consumer<Link> accepted) {
        RcGreeting greeting = RcGreeting.decode(request.privateData());
        try {
            if (greeting == null) {
                reject(request.id(), "Weft: this is an RDM endpoint");
            } else if (greeting.isLane()) {
                answerLane(request.id(), links.get(greeting.token()));
            } else {
                accepted.accept(open(port, link -> link.accept(request.id(), greeting)));
            }
        } catch (IOException e) {
            reject(request.id(), NOT_NOW + e.getMessage());
        }
    }

    private static void reject(CmId request, String reason) {
        byte[] text = reason.getBytes(StandardCharsets.US_ASCII);
        request.reject(Arrays.copyOf(text, Math.min(text.length, MAX_REJECTION_BYTES)));
    }

    private static void answerLane(CmId request, @Nullable RcLink link) throws IOException {
        RcMemory memory = link == null ? null : link.rdma();
        if (memory == null) {
            reject(request, NOT_NOW + "it has no such link");
        } else {
            memory.accept(request);
        }
    }

    @Override
    public Link dial(Address remote, @Nullable Address local, Settings settings) throws IOException {
        return open(requireNonNull(local).port(), link -> link.dial(remote));
    }

    private interface Start {
        void start(RcLink link) throws IOException;
    }

    private RcLink open(int listeningPort, Start how) throws IOException {
        RcLink link = new RcLink(this, RANDOM.nextLong(), listeningPort);
        links.put(link.token, link);
        try {
            how.start(link);
            return link;
        } catch (IOException e) {
            link.close();
            throw e;
        }
    }

    /** A transfer from a slice of a closing region goes on, so its key must not vanish while the device has it. */
    @Override
    public Pin pin(RegionMemory memory) throws IOException {
        Pin region = super.pin(memory);
        return () -> {
            for (RcLink link : links.values()) {
                RcMemory rdma = link.rdma();
                if (rdma != null) {
                    rdma.settle();
                }
            }
            region.close();
        };
    }

    RcPool poolWithRoom() throws IOException {
        for (RcPool pool : pools) {
            if (pool.takesLinks()) {
                return pool;
            }
        }
        RcPool fresh = new RcPool(context, slotBytes);
        pools.add(fresh);
        return fresh;
    }

    void forget(RcLink link) {
        links.remove(link.token);
        for (RcPool pool : List.copyOf(pools)) {
            if (pool.isUnused()) {
                pools.remove(pool);
                pool.close();
            }
        }
    }

    @Override
    public void close() {
        List.copyOf(links.values()).forEach(RcLink::close);
        bounce.close();
        super.close();
    }
}
