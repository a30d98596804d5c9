package dev.weft.verbs;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.natives.NativeFunction;
import dev.weft.verbs.Abi.CompChannel;
import dev.weft.verbs.Abi.IbvContext;
import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** One domain's hold on a port: the device context, a protection domain, the event channels and the driver's functions. */
final class Context implements AutoCloseable {
    private static final long REMOVAL_CHECK_NS = 2_000_000_000;
    private static final Map<Long, NativeFunction> FUNCTIONS = new ConcurrentHashMap<>();

    final Port port;
    final Limits limits;
    final long verbs;
    final long pd;
    final long completionChannel;
    final Long2ObjectHashMap<Cq> completionQueues = new Long2ObjectHashMap<>();

    private final NativeFunction postSend;
    private final NativeFunction postReceive;
    private final NativeFunction pollCq;
    private final NativeFunction notifyCq;
    private final @Nullable NativeFunction postSharedReceive;
    private final @Nullable CmChannel cm;
    private final FdWatcher watcher;
    private final Block eventOut = Block.of(2 * Long.BYTES);
    private final Set<Consumer<String>> users = new LinkedHashSet<>();
    private final ArrayDeque<AutoCloseable> undo = new ArrayDeque<>();
    private long nativeCalls;
    private boolean lost;

    /** With an IP address of the port, the context is rdma_cm's, and can connect. */
    Context(Port port, @Nullable Address ip, Reactor reactor) throws IOException {
        this.port = port;
        try {
            Map<Integer, Runnable> callbacks = new HashMap<>();
            if (ip == null) {
                cm = null;
                long opened = Devices.open(port.device());
                undo.push(() -> Ibv.ibv_close_device(opened));
                verbs = opened;
            } else {
                cm = new CmChannel(this, ip);
                undo.push(cm);
                callbacks.put(cm.fd(), cm::drain);
                verbs = cm.holdDevice(port.device(), this::lose);
            }
            limits = Limits.query(verbs, port.number());
            postSend = function(IbvContext.OPS__POST_SEND);
            postReceive = function(IbvContext.OPS__POST_RECV);
            pollCq = function(IbvContext.OPS__POLL_CQ);
            notifyCq = function(IbvContext.OPS__REQ_NOTIFY_CQ);
            postSharedReceive = limits.sharedQueueDepth() == 0 ? null : function(IbvContext.OPS__POST_SRQ_RECV);
            long domain = Libc.created(Ibv.ibv_alloc_pd(verbs), "ibv_alloc_pd");
            undo.push(() -> Ibv.ibv_dealloc_pd(domain));
            pd = domain;
            long channel = Libc.created(Ibv.ibv_create_comp_channel(verbs), "ibv_create_comp_channel");
            undo.push(() -> Ibv.ibv_destroy_comp_channel(channel));
            completionChannel = channel;
            callbacks.put(Libc.intAt(channel + CompChannel.FD), this::drainCompletionEvents);
            callbacks.put(Libc.intAt(verbs + IbvContext.ASYNC_FD), this::drainAsyncEvents);
            watcher = new FdWatcher(reactor, callbacks);
            undo.push(watcher);
            undo.push(watchForRemoval(reactor)::cancel);
            AsyncEvents.add(this);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    // The kernel may hold rdma_cm's event back until a driver in software has lost its users, but unlists it at once.
    private Reactor.Timer watchForRemoval(Reactor reactor) throws IOException {
        File entry = Sysfs.SYSTEM
                .userInterface(port.device())
                .orElseThrow(() -> new IOException(CmId.REMOVED))
                .toFile();
        Reactor.Timer[] timer = new Reactor.Timer[1];
        timer[0] = reactor.timer(() -> {
            if (entry.exists()) {
                timer[0].start(REMOVAL_CHECK_NS);
            } else {
                lose(CmId.REMOVED);
            }
        });
        timer[0].start(REMOVAL_CHECK_NS);
        return timer[0];
    }

    private NativeFunction function(int offset) {
        return FUNCTIONS.computeIfAbsent(Libc.pointerAt(verbs + offset), NativeFunction::at);
    }

    CmChannel cm() {
        return requireNonNull(cm, "the context was opened without an IP address");
    }

    int postSend(long qp, long first, long failedOut) {
        nativeCalls++;
        return postSend.call(qp, first, failedOut);
    }

    int postReceive(long qp, long first, long failedOut) {
        nativeCalls++;
        return postReceive.call(qp, first, failedOut);
    }

    int postSharedReceive(long srq, long first, long failedOut) {
        nativeCalls++;
        return requireNonNull(postSharedReceive).call(srq, first, failedOut);
    }

    int pollCq(long cq, int count, long entries) {
        nativeCalls++;
        return pollCq.call(cq, count, entries);
    }

    int notifyCq(long cq) {
        nativeCalls++;
        return notifyCq.call(cq, 0);
    }

    /** The posts, polls and calls for completion events so far. */
    long nativeCalls() {
        return nativeCalls;
    }

    private void drainCompletionEvents() {
        nativeCalls++;
        while (Ibv.ibv_get_cq_event(completionChannel, eventOut.address(), eventOut.address() + Long.BYTES) == 0) {
            long cq = eventOut.bytes().getLong(0);
            Ibv.ibv_ack_cq_events(cq, 1);
            nativeCalls += 2;
            requireNonNull(completionQueues.get(cq)).notified();
        }
    }

    private void drainAsyncEvents() {
        AsyncEvents.drain(verbs);
    }

    /** Has the reactor run a task. Any thread may call it. */
    void post(Runnable task) {
        watcher.post(task);
    }

    /** Tells the user, in words, when the port goes down or the device fails or is removed. */
    void addUser(Consumer<String> onFailure) {
        users.add(onFailure);
    }

    void removeUser(Consumer<String> onFailure) {
        users.remove(onFailure);
    }

    /** Fails the users for good: unlike a port, a device does not come back. */
    void lose(String reason) {
        lost = true;
        failUsers(reason);
    }

    boolean isLost() {
        return lost;
    }

    void failUsers(String reason) {
        for (Consumer<String> user : List.copyOf(users)) {
            if (users.contains(user)) {
                user.accept(reason);
            }
        }
    }

    /** Close its queue pairs, queues and registrations first. */
    @Override
    public void close() {
        AsyncEvents.remove(this);
        CloseHelper.closeAll(undo);
        undo.clear();
    }
}
