package dev.weft.collectives;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.Endpoint;
import dev.weft.FabricException;
import dev.weft.Hints;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a set of processes or threads that call the same collectives in the same order. It has an endpoint
 * of its own. Calls from several threads take turns, and any thread may close it.
 *
 * <p>A buffer's range is from position to limit, and neither changes. One with a block for each rank is cut into equal
 * blocks, unless {@link Blocks} say otherwise. Giving the very same buffer as input and output works in place: where only
 * one of the two has a block for each rank, the other is this rank's block of it. Buffers must not overlap otherwise.
 *
 * <p>Reductions take the {@link AtomicOp}s before {@code READ}, on elements in the buffers' byte order, which must be the
 * same on all ranks. The order of combining depends only on the group's size and the arguments.
 *
 * <p>Misuse that one rank can see throws before anything is sent, and does no harm. If a member dies, is interrupted in
 * a collective, or is found to have called another one, the group breaks: this and all later collectives throw {@link
 * FabricException} with the reason, on every rank.
 */
public final class Group implements AutoCloseable {
    /** The means by which ranks learn each other's addresses, such as a scheduler's key-value store. */
    @FunctionalInterface
    public interface Directory {
        /** Publishes this rank's address, and returns those of all ranks, in order. */
        List<Address> exchange(Address own) throws InterruptedException;
    }

    private final List<Address> addresses;
    private final Arguments arguments;
    private final Transfers net;
    private final Runner runner;
    private final AsyncGroup async;
    private final Offspring offspring;

    private Group(Site site, Endpoint endpoint, List<Address> addresses, int rank) {
        this.addresses = addresses;
        arguments = new Arguments(rank, addresses.size());
        net = new Transfers(endpoint, addresses, rank);
        runner = new Runner(net);
        async = new AsyncGroup(arguments, runner);
        offspring = new Offspring(site, arguments, runner);
    }

    /**
     * Listens on {@code addresses.get(rank)}, and returns once all ranks have opened the group. They must do so within
     * {@link dev.weft.Settings#PEER_TIMEOUT} of each other.
     *
     * @param hints for an RDM endpoint, with no address to bind
     * @param addresses the same list on every rank
     */
    public static Group open(Hints hints, List<Address> addresses, int rank) throws InterruptedException {
        checkList(addresses, rank);
        Site site = Site.best(hints, addresses.get(rank));
        return open(site, site.open(addresses.get(rank)), rank, own -> addresses);
    }

    /** Listens on an address of the provider's choice, and learns the others' from the directory. */
    public static Group open(Hints hints, int rank, Directory directory) throws InterruptedException {
        Site site = Site.best(hints, null);
        return open(site, site.open(null), rank, directory);
    }

    /** Takes over the endpoint, and closes it on a failure. */
    static Group open(Site site, Endpoint endpoint, int rank, Directory directory) throws InterruptedException {
        try {
            List<Address> addresses = List.copyOf(directory.exchange(endpoint.address()));
            checkList(addresses, rank);
            Group group = new Group(site, endpoint, addresses, rank);
            group.runner.start();
            return group;
        } catch (InterruptedException | RuntimeException e) {
            Site.closeQuietly(endpoint::close);
            throw e;
        }
    }

    private static void checkList(List<Address> addresses, int rank) {
        if (rank < 0 || rank >= addresses.size()) {
            throw new IllegalArgumentException(
                    "there is no rank " + rank + " among " + addresses.size() + " addresses");
        }
        if (Set.copyOf(addresses).size() < addresses.size()) {
            throw new IllegalArgumentException("two ranks have the same address: " + addresses);
        }
        if (addresses.size() > 1 && addresses.stream().anyMatch(address -> address.port() == 0)) {
            throw new IllegalArgumentException("no rank can be reached at port 0: give ports, or a Directory");
        }
    }

    /** This member's place, from 0. */
    public int rank() {
        return arguments.rank();
    }

    /** How many ranks there are. */
    public int size() {
        return arguments.size();
    }

    /** The addresses of the ranks' endpoints, in order. */
    public List<Address> addresses() {
        return addresses;
    }

    /** The provider that carries the traffic to a rank, as {@link dev.weft.Peer#route()}; empty if there has been none. */
    public Optional<String> route(int rank) {
        return net.route(arguments.checked(rank));
    }

    /** The same collectives, as futures. */
    public AsyncGroup async() {
        return async;
    }

    /** Returns once every rank has called it. */
    public void barrier() throws InterruptedException {
        runner.run(Arguments.BARRIER);
    }

    /** Copies the root's buffer into every other rank's. */
    public void broadcast(ByteBuffer buffer, int root) throws InterruptedException {
        runner.run(arguments.broadcast(buffer, root));
    }

    /** Combines the ranks' vectors, element by element, into the root's output. Other ranks need none. */
    public void reduce(ByteBuffer in, @Nullable ByteBuffer out, AtomicOp op, DataType type, int root)
            throws InterruptedException {
        runner.run(arguments.reduce(in, out, op, type, root));
    }

    /** Combines the ranks' vectors, element by element, into every rank's output. */
    public void allreduce(ByteBuffer in, ByteBuffer out, AtomicOp op, DataType type) throws InterruptedException {
        runner.run(arguments.allreduce(in, out, op, type));
    }

    /** Combines the ranks' vectors, which have one equal block for each rank, and gives each rank its block. */
    public void reduceScatter(ByteBuffer in, ByteBuffer out, AtomicOp op, DataType type) throws InterruptedException {
        runner.run(arguments.reduceScatter(in, out, op, type));
    }

    /** Puts each rank's input into its block of the root's output. Other ranks need no output. */
    public void gather(ByteBuffer in, @Nullable ByteBuffer out, int root) throws InterruptedException {
        runner.run(arguments.gather(in, out, root));
    }

    /** Gathers inputs of any lengths. Only the root needs the output and its blocks. */
    public void gather(ByteBuffer in, @Nullable ByteBuffer out, @Nullable Blocks blocks, int root)
            throws InterruptedException {
        runner.run(arguments.gather(in, out, blocks, root));
    }

    /** Puts each rank's input into its block of every rank's output. */
    public void allgather(ByteBuffer in, ByteBuffer out) throws InterruptedException {
        runner.run(arguments.allgather(in, out, null));
    }

    /** Gathers inputs of any lengths on every rank. All give the same lengths. */
    public void allgather(ByteBuffer in, ByteBuffer out, Blocks blocks) throws InterruptedException {
        runner.run(arguments.allgather(in, out, requireNonNull(blocks, "blocks")));
    }

    /** Gives each rank its block of the root's input. Other ranks need no input. */
    public void scatter(@Nullable ByteBuffer in, ByteBuffer out, int root) throws InterruptedException {
        runner.run(arguments.scatter(in, out, root));
    }

    /** Scatters blocks of any lengths. Only the root needs the input and its blocks. */
    public void scatter(@Nullable ByteBuffer in, @Nullable Blocks blocks, ByteBuffer out, int root)
            throws InterruptedException {
        runner.run(arguments.scatter(in, blocks, out, root));
    }

    /** Puts block j of rank i's input into block i of rank j's output. */
    public void alltoall(ByteBuffer in, ByteBuffer out) throws InterruptedException {
        runner.run(arguments.alltoall(in, out));
    }

    /** Exchanges blocks of any lengths. The two ranks of a block give it the same length. */
    public void alltoall(ByteBuffer in, Blocks inBlocks, ByteBuffer out, Blocks outBlocks) throws InterruptedException {
        runner.run(arguments.alltoall(in, inBlocks, out, outBlocks));
    }

    /**
     * A collective that makes one new group of the ranks that give the same colour. They are ranked by key, and then by
     * their rank here. The new group's collectives are independent of this one's.
     */
    public Group split(int colour, int key) throws InterruptedException {
        return offspring.split(colour, key);
    }

    /** A collective that allocates a region of zeros on every rank, and opens it to all. If one rank fails, all do. */
    public SymmetricRegion allocate(long sizeBytes) throws InterruptedException {
        return offspring.allocate(sizeBytes);
    }

    /**
     * Leaves the group, and closes the groups and regions that were made from it. It is no collective: ranks that still
     * need something of this one fail.
     */
    @Override
    public void close() {
        try {
            runner.close();
        } finally {
            offspring.close();
        }
    }

    boolean isClosed() {
        return runner.isClosed();
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size() + " at " + addresses.get(rank());
    }
}
