package dev.weft.psm.link;

import dev.weft.psm.library.MatchedQueue;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Another process, or this one, and the channels to it. They share one window, whose credit returns as soon as a
 * message leaves the library there. It is kept for ever, as the library's connection is: the window toward a dead
 * process must stay shut, or a later send would block. Call it with the node's lock.
 */
final class Neighbour {
    private static final int UNKNOWN = -1;

    /** A HELLO takes no credit, so their number has a limit of its own. */
    private static final int MAX_HELLOS = 16;

    /** How often a process that has said HELLO is connected back to, before it counts as dead. */
    private static final int MAX_CONNECTS_BACK = 4;

    final Node node;
    final NodeName name;
    final int id;
    private final Int2ObjectHashMap<Channel> channels = new Int2ObjectHashMap<>();
    private final ArrayDeque<Channel> turns = new ArrayDeque<>();
    private int lastChannelId;
    private boolean takingTurns;

    private long handle;
    private int idAtPeer = UNKNOWN;
    private boolean helloDue;
    private int hellosSent;
    private int failedConnects;
    private boolean inAnotherJob;

    private int credit = Sizes.WINDOW;
    private int creditToReturn;

    Neighbour(Node node, NodeName name, int id) {
        this.node = node;
        this.name = name;
        this.id = id;
    }

    Channel dial(int port, Doorbell doorbell) throws IOException {
        if (inAnotherJob) {
            throw anotherJob();
        }
        if (channels.size() > Tags.MAX_CHANNEL / 4) {
            throw new IOException("there are too many links to that process");
        }
        do {
            lastChannelId = (lastChannelId + 2) & Tags.MAX_CHANNEL;
        } while (channels.containsKey(lastChannelId));
        Channel channel = add(lastChannelId, doorbell);
        if (idAtPeer == UNKNOWN || handle == 0) {
            greet();
        }
        channel.open(port);
        return channel;
    }

    private Channel add(int channelId, @Nullable Doorbell doorbell) {
        Channel channel = new Channel(this, channelId, doorbell);
        channels.put(channelId, channel);
        return channel;
    }

    void forget(Channel channel) {
        channels.remove(channel.id, channel);
        if (channel.queued) {
            channel.queued = false;
            turns.remove(channel);
        }
    }

    private void greet() {
        helloDue = hellosSent < MAX_HELLOS;
        if (handle == 0) {
            node.keeper.connect(this);
        }
        resume();
    }

    void greeted(int peersIdForUs, boolean sameJob) {
        idAtPeer = peersIdForUs;
        if (!sameJob) {
            inAnotherJob = true;
            fail(anotherJob());
        }
        if (hellosSent == 0) {
            failedConnects = 0;
            greet();
        }
        resume();
    }

    private IOException anotherJob() {
        return new IOException("it has another job key (FI_" + node.setup.generation() + "_UUID)");
    }

    boolean hasFailedToConnect() {
        return failedConnects > 0;
    }

    boolean needsConnection() {
        return handle == 0 && (!channels.isEmpty() || awaitsHello());
    }

    private boolean awaitsHello() {
        return idAtPeer != UNKNOWN && failedConnects < MAX_CONNECTS_BACK;
    }

    void connected(long newHandle) {
        handle = newHandle;
    }

    void unreachable(IOException reason) {
        failedConnects++;
        fail(reason);
        if (awaitsHello()) {
            node.keeper.connect(this);
        }
    }

    void fail(IOException reason) {
        List.copyOf(channels.values()).forEach(channel -> channel.end(reason));
    }

    private boolean canSend() {
        return handle != 0 && idAtPeer != UNKNOWN && !helloDue && !inAnotherJob && !node.keeper.hasLibrary();
    }

    /** Whether a message of any size could leave now without passing another channel's. */
    boolean hasRoom() {
        return turns.isEmpty() && credit >= node.sizes.largeCost() && canSend();
    }

    void schedule(Channel channel) {
        if (!channel.queued) {
            channel.queued = true;
            turns.add(channel);
        }
        resume();
    }

    /** Sends what is due, as far as the window allows. */
    void resume() {
        if (helloDue && handle != 0 && !node.keeper.hasLibrary()) {
            helloDue = false;
            hellosSent++;
            check("mq_send", node.sendHello(handle, this));
        }
        if (takingTurns || !canSend()) {
            return;
        }
        takingTurns = true;
        try {
            while (credit >= node.sizes.largeCost() && !turns.isEmpty()) {
                Channel channel = turns.remove();
                channel.queued = false;
                channel.takeTurn();
            }
        } finally {
            takingTurns = false;
        }
        if (creditToReturn >= Sizes.RETURN_AT) {
            check("mq_send", node.queue.sendCopy(handle, addressed(Tags.of(Tags.ACK, 0, 0)), 0, 0));
        }
    }

    void sendCopy(long tag, long address, int length) {
        credit--;
        check("mq_send", node.queue.sendCopy(handle, addressed(tag), address, length));
    }

    void send(long tag, Parcel parcel) {
        credit -= node.sizes.cost(parcel.length);
        node.parcels.leftItsLink(parcel);
        parcel.destination = this;
        long sized = parcel.length > Sizes.SMALL_BYTES ? tag | Tags.LARGE : tag;
        int status = node.queue.startSend(handle, addressed(sized), parcel.address, parcel.length, parcel.id);
        if (status != MatchedQueue.OK) {
            node.parcels.giveBack(parcel);
        }
        check("mq_isend", status);
    }

    private long addressed(long tag) {
        int returned = creditToReturn;
        creditToReturn = 0;
        return Tags.addressed(tag, idAtPeer, returned);
    }

    void check(String call, int status) {
        if (status != MatchedQueue.OK) {
            fail(new IOException(node.queue.describe(call, status)));
        }
    }

    /** Handles a message other than a HELLO. Returns whether a channel has kept the parcel. */
    boolean receive(long tag, Parcel parcel) {
        int kind = Tags.kind(tag);
        credit = Math.min(credit + Tags.neighbourCredit(tag), Sizes.WINDOW);
        boolean kept = false;
        if (kind != Tags.ACK) {
            creditToReturn = Math.min(creditToReturn + node.sizes.cost(parcel.length), Sizes.WINDOW);
            Channel channel = channels.get(Tags.channel(tag));
            if (kind == Tags.OPEN && channel == null) {
                admit(Tags.channel(tag), node.listenerAt(Tags.port(tag)));
            } else if (kind != Tags.OPEN && channel != null) {
                kept = channel.receive(tag, parcel);
            }
        }
        resume();
        return kept;
    }

    private void admit(int channelId, @Nullable PsmListener listener) {
        if (listener == null) {
            add(channelId, null).close(Tags.REFUSE);
        } else {
            listener.offer(add(channelId, listener.doorbell));
        }
    }
}
