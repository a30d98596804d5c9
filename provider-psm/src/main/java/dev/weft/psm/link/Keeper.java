package dev.weft.psm.link;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The node's daemon thread. The libraries have nothing to sleep on, and a peer's connect blocks until this process
 * polls, so it polls while no domain does, ever less often as things stay quiet. It also makes the connections, since
 * that call blocks. Call it with the node's lock.
 */
final class Keeper {
    private static final long SHORTEST_PAUSE_NS = TimeUnit.MICROSECONDS.toNanos(20);
    private static final long LONGEST_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long PAUSE_WITHOUT_DOMAINS_NS = TimeUnit.MILLISECONDS.toNanos(200);

    /** A pause is this fraction of the time for which things have been quiet. */
    private static final int QUIET_TIME_PER_PAUSE = 4;

    /** After a failed connect no peer is tried again for this multiple of its time, so that the dead leave the living room. */
    private static final int REST_PER_FAILED_CONNECT = 3;

    private final Node node;
    private final Thread thread = new Thread(this::run, "weft-psm");
    private final Set<Neighbour> toConnect = new LinkedHashSet<>();
    private final Set<Neighbour> toRetry = new LinkedHashSet<>();
    private long retriesAtNs = System.nanoTime();
    private boolean connecting;
    private boolean domainHasPolled;
    private int domains;
    private long quietSinceNs = System.nanoTime();
    private long wakesAtNs = quietSinceNs;
    private long auditedNs = quietSinceNs;

    Keeper(Node node) {
        this.node = node;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** While it connects, any other call would spin on the library's lock, so messages wait in their channels. */
    boolean hasLibrary() {
        return connecting;
    }

    void connect(Neighbour neighbour) {
        (neighbour.hasFailedToConnect() ? toRetry : toConnect).add(neighbour);
        LockSupport.unpark(thread);
    }

    void domainsChanged(int change) {
        domains += change;
        expectWork();
    }

    void domainPolled() {
        domainHasPolled = true;
    }

    /** A domain may be about to sleep, so the pauses start short again. */
    void expectWork() {
        domainHasPolled = false;
        quietSinceNs = System.nanoTime();
        if (wakesAtNs - quietSinceNs > SHORTEST_PAUSE_NS) {
            wakesAtNs = quietSinceNs;
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        while (true) {
            long pauseNs = LONGEST_PAUSE_NS;
            node.lock.lock();
            try {
                pauseNs = work();
            } catch (RuntimeException | OutOfMemoryError e) {
                System.getLogger("dev.weft.psm").log(Level.ERROR, "polling the library failed, and goes on", e);
            } finally {
                node.lock.unlock();
            }
            Thread.interrupted(); // Parking would never sleep again.
            LockSupport.parkNanos(this, pauseNs);
        }
    }

    /** Returns how long to pause. */
    private long work() {
        long nowNs = System.nanoTime();
        Set<Neighbour> due = toConnect.isEmpty() && nowNs - retriesAtNs >= 0 ? toRetry : toConnect;
        if (!due.isEmpty()) {
            connectNext(due);
            node.poll(null);
            quietSinceNs = System.nanoTime();
            return SHORTEST_PAUSE_NS;
        }
        if (nowNs - auditedNs > PAUSE_WITHOUT_DOMAINS_NS) {
            auditedNs = nowNs;
            node.auditReceives();
        }
        boolean worked = !domainHasPolled && node.poll(null);
        domainHasPolled = false;
        quietSinceNs = worked ? nowNs : quietSinceNs;
        long longestNs = domains == 0 ? PAUSE_WITHOUT_DOMAINS_NS : LONGEST_PAUSE_NS;
        long pauseNs = Math.max(SHORTEST_PAUSE_NS, Math.min(longestNs, (nowNs - quietSinceNs) / QUIET_TIME_PER_PAUSE));
        wakesAtNs = nowNs + (worked ? 0 : pauseNs);
        return worked ? 0 : pauseNs;
    }

    private void connectNext(Set<Neighbour> due) {
        Neighbour neighbour = due.iterator().next();
        due.remove(neighbour);
        if (!neighbour.needsConnection()) {
            return;
        }
        long startNs = System.nanoTime();
        try {
            neighbour.connected(connectUnlocked(neighbour.name.epid()));
        } catch (IOException e) {
            long nowNs = System.nanoTime();
            long restNs = Math.max(retriesAtNs - nowNs, REST_PER_FAILED_CONNECT * (nowNs - startNs));
            retriesAtNs = nowNs + restNs;
            toConnect.remove(neighbour);
            neighbour.unreachable(e);
        } finally {
            node.resumeNeighbours();
        }
    }

    private long connectUnlocked(long epid) throws IOException {
        connecting = true;
        node.lock.unlock();
        try {
            return node.queue.connect(epid);
        } finally {
            node.lock.lock();
            connecting = false;
        }
    }
}
