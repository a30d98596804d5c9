package dev.weft.psm.link;

import dev.weft.FabricException;
import dev.weft.kit.natives.NativeFunction;
import dev.weft.psm.library.Generation;
import dev.weft.psm.library.MatchedQueue;
import dev.weft.psm.library.Setup;
import java.io.IOException;
import java.net.BindException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * This process on the fabric. A library gives a process one working endpoint, so all domains share it, and whoever
 * polls sorts the messages of all. Its lock is taken inside a domain's, and no callback runs under it.
 */
final class Node {
    private static final Map<Generation, Node> OPEN = new EnumMap<>(Generation.class);
    private static final int SMALL_RECEIVES = 32;
    private static final int LARGE_RECEIVES = 8;
    private static final int COMPLETIONS_PER_POLL = 16;
    private static final int FIRST_FREE_PORT = 0x8000;

    final ReentrantLock lock = new ReentrantLock();
    final Setup setup;
    final NodeName name;
    final Sizes sizes;
    final MatchedQueue queue;
    final Parcels parcels;
    final Keeper keeper = new Keeper(this);
    private final Receives smallReceives;
    private final Receives largeReceives;
    private final ByteBuffer helloBytes = ByteBuffer.allocateDirect(Hello.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final Map<NodeName, Neighbour> neighboursByName = new HashMap<>();
    private final Int2ObjectHashMap<Neighbour> neighboursById = new Int2ObjectHashMap<>();
    private final Int2ObjectHashMap<PsmListener> listeners = new Int2ObjectHashMap<>();
    private int lastPort;
    private @Nullable Doorbell poller;
    private boolean wasIdle;

    private Node(Setup setup) throws IOException {
        this.setup = setup;
        queue = new MatchedQueue(setup);
        name = new NodeName(queue.epid(), ThreadLocalRandom.current().nextInt());
        sizes = Sizes.of(setup.generation());
        parcels = new Parcels(sizes.largeBytes());
        smallReceives = new Receives(queue, parcels, false, SMALL_RECEIVES);
        largeReceives = new Receives(queue, parcels, true, LARGE_RECEIVES);
        neighbour(name).connected(queue.connect(name.epid()));
    }

    /** Opens the node, or returns the one that is open if it has the same set-up. Call without the lock. */
    static synchronized Node open(Setup setup) throws IOException {
        Node node = OPEN.get(setup.generation());
        if (node == null) {
            node = new Node(setup);
            OPEN.put(setup.generation(), node);
            node.keeper.start();
        } else if (!node.setup.equals(setup)) {
            throw new FabricException("a process has one " + setup.generation() + " endpoint for its whole life: it is "
                    + node.setup + ", and cannot become " + setup);
        }
        return node;
    }

    /** Runs an action that is not on the data path. */
    void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    Neighbour neighbour(NodeName wanted) throws IOException {
        Neighbour known = neighboursByName.get(wanted);
        if (known != null) {
            return known;
        }
        if (neighboursById.size() > Tags.MAX_NEIGHBOUR) {
            throw new IOException("this process has met more processes than it can tell apart");
        }
        // The random start keeps apart what was meant for an earlier process with this endpoint id.
        Neighbour added =
                new Neighbour(this, wanted, (name.incarnation() + neighboursById.size()) & Tags.MAX_NEIGHBOUR);
        neighboursByName.put(wanted, added);
        neighboursById.put(added.id, added);
        return added;
    }

    void resumeNeighbours() {
        neighboursByName.values().forEach(Neighbour::resume);
    }

    int freePort() throws BindException {
        for (int i = 0; i < FIRST_FREE_PORT; i++) {
            int port = FIRST_FREE_PORT + (lastPort++ & (FIRST_FREE_PORT - 1));
            if (!listeners.containsKey(port)) {
                return port;
            }
        }
        throw new BindException("no port is free");
    }

    void listen(int port, PsmListener listener) throws BindException {
        if (listeners.putIfAbsent(port, listener) != null) {
            throw new BindException("the address is in use");
        }
    }

    void stopListening(int port, PsmListener listener) {
        listeners.remove(port, listener);
    }

    @Nullable
    PsmListener listenerAt(int port) {
        return listeners.get(port);
    }

    int sendHello(long handle, Neighbour to) {
        new Hello(name, to.name.incarnation(), to.id, setup.jobKey()).writeTo(helloBytes);
        return queue.sendCopy(handle, Tags.of(Tags.HELLO, 0, 0), NativeFunction.addressOf(helloBytes), Hello.BYTES);
    }

    /** Whether the poll in progress is that domain's own, so that it is awake. */
    boolean isPolledFor(Doorbell doorbell) {
        return poller == doorbell;
    }

    /** Makes a bounded amount of progress, for a domain or else for the keeper. Returns whether there was any. */
    boolean poll(@Nullable Doorbell caller) {
        if (keeper.hasLibrary()) {
            return false;
        }
        smallReceives.topUp();
        largeReceives.topUp();
        if (!queue.nextCompletion()) {
            wasIdle = true;
            return false;
        }
        // The first message after a quiet spell is handed over without a look for a second.
        int left = wasIdle ? 1 : COMPLETIONS_PER_POLL;
        wasIdle = false;
        poller = caller;
        try {
            do {
                complete(parcels.find(queue.context()));
            } while (--left > 0 && queue.nextCompletion());
        } finally {
            poller = null;
        }
        return true;
    }

    void auditReceives() {
        smallReceives.audit();
        largeReceives.audit();
    }

    private void complete(Parcel parcel) {
        Neighbour destination = parcel.destination;
        if (destination != null) {
            destination.check("mq_isend", queue.status());
        } else if (received(parcel, queue.tag())) {
            return;
        }
        parcels.giveBack(parcel);
    }

    /** Returns whether a channel has kept the parcel. */
    private boolean received(Parcel parcel, long tag) {
        (parcel.isLarge() ? largeReceives : smallReceives).completed(parcel);
        parcel.length = Math.min(queue.length(), parcel.bytes.capacity());
        if (Tags.kind(tag) == Tags.HELLO) {
            greeted(Hello.read(parcel.bytes, parcel.length));
            return false;
        }
        Neighbour sender = neighboursById.get(Tags.neighbour(tag));
        if (sender == null) {
            return false;
        }
        sender.check("mq_irecv", queue.status());
        return sender.receive(tag, parcel);
    }

    private void greeted(@Nullable Hello hello) {
        if (hello != null && hello.receiverIncarnation() == name.incarnation()) {
            try {
                neighbour(hello.sender())
                        .greeted(hello.neighbourId(), hello.jobKey().equals(setup.jobKey()));
            } catch (IOException tooMany) {
                // Its dial gets no answer, and times out.
            }
        }
    }
}
