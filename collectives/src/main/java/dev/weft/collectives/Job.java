package dev.weft.collectives;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Discovery;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Settings;
import dev.weft.SharedKey;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * This process's part in a parallel job. It meets the others through PMI-1, which MPICH's {@code mpiexec} and {@code srun
 * --mpi=pmi2} serve. With no launcher it is a job of one. Thread-safe.
 */
public final class Job implements AutoCloseable {
    private static final AtomicBoolean JOINED = new AtomicBoolean();

    private final Launcher launcher;
    private final Hints hints;
    private final Group group;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Job(Launcher launcher, Hints hints, Group group) {
        this.launcher = launcher;
        this.hints = hints;
        this.group = group;
    }

    /** Joins with default hints. */
    public static Job join() throws InterruptedException {
        return join(Hints.of(EndpointType.RDM));
    }

    /**
     * Returns once all ranks have joined, on the best provider that all of them have. Unless the hints or {@link
     * Settings#KEY_FILE} give a key, rank 0 makes a random one, which the launcher passes on.
     *
     * @param hints for an RDM endpoint, with no address to bind
     * @throws FabricException if the launcher does not serve PMI-1, or the ranks have no provider in common
     * @throws IllegalStateException if the process has joined before
     */
    public static Job join(Hints hints) throws InterruptedException {
        Site.needs(hints);
        if (JOINED.getAndSet(true)) {
            throw new IllegalStateException("a process joins its job once: pass the Job, or split its group");
        }
        return join(hints, Launcher.of(System.getenv()));
    }

    /** On a failure the launcher gets no goodbye, so that it ends the other ranks when this process ends. */
    static Job join(Hints hints, Launcher launcher) throws InterruptedException {
        int rank = launcher.rank();
        Discovery discovery = Fabrics.discover(Site.needs(hints).require(Capability.SHARED_KEY));
        String proposal = rank == 0 ? new String(SharedKey.random().toBytes(), US_ASCII) : "";
        List<String[]> said =
                launcher.exchange("offers", proposal + ";" + Agreement.describe(discovery.infos())).stream()
                        .map(text -> text.split(";", 2))
                        .toList();
        Info info = discovery.infos().isEmpty()
                ? discovery.best() // It throws, with every reason.
                : discovery
                        .infos()
                        .get(Agreement.choose(
                                said.stream().map(parts -> parts[1]).toList(), rank));
        boolean hasKey =
                hints.key() != null || hints.settings().get(Settings.KEY_FILE).isPresent();
        Hints keyed = hasKey ? hints : hints.key(SharedKey.of(said.getFirst()[0].getBytes(US_ASCII)));
        Site site = new Site(info, Site.needs(keyed));
        Group group = Group.open(
                site,
                site.open(null),
                rank,
                own -> launcher.exchange("address", own.toString()).stream()
                        .map(Address::parse)
                        .toList());
        return new Job(
                launcher,
                keyed.to(group.addresses().get(rank))
                        .domain(info.offer().device().domain()),
                group);
    }

    /** All ranks of the job. */
    public Group group() {
        return group;
    }

    /** The hints that were given, with the job's key and provider, for further endpoints that only its ranks can reach. */
    public Hints hints() {
        return hints;
    }

    /** Closes the group, and tells the launcher that this rank ends in good order. It does not wait for other ranks. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            try (launcher) {
                group.close();
            }
        }
    }
}
