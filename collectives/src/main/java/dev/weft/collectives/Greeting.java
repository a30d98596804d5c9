package dev.weft.collectives;

import dev.weft.Access;
import dev.weft.FabricException;
import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A new group's first steps. A rank's neighbours lie a power of two before and after it, and are all that the trees,
 * rings and doubling steps talk to. It connects to them, and sets up a mailbox with each that shares its memory.
 */
final class Greeting {
    /** Changes with anything that ranks of different releases would do differently. */
    private static final int VERSION = 1;

    private static final int HELLO_BYTES = 3 * Integer.BYTES;
    private static final int OFFER_BYTES = Integer.BYTES + RemoteRegion.BYTES;
    private static final int NO_MAILBOX = -1;

    private final Transfers net;
    private final List<Member> neighbours;

    private Greeting(Transfers net) {
        this.net = net;
        neighbours = IntStream.iterate(1, distance -> distance < net.size, distance -> 2 * distance)
                .flatMap(distance -> IntStream.of(net.after(distance), net.after(-distance)))
                .distinct()
                .mapToObj(net::member)
                .toList();
    }

    static void perform(Transfers net) throws InterruptedException {
        Greeting greeting = new Greeting(net);
        greeting.neighbours.forEach(net.monitor::watch);
        greeting.sayHello();
        greeting.openMailboxes();
    }

    private void sayHello() throws InterruptedException {
        ByteBuffer hellos = ByteBuffer.allocate(neighbours.size() * HELLO_BYTES);
        while (hellos.hasRemaining()) {
            hellos.putInt(VERSION).putInt(net.rank).putInt(net.size);
        }
        ByteBuffer answers = swap(hellos, HELLO_BYTES);
        for (Member neighbour : neighbours) {
            int version = answers.getInt();
            int rank = answers.getInt();
            int size = answers.getInt();
            if (version != VERSION) {
                throw new FabricException(neighbour + " has collectives of version " + version + ", not " + VERSION);
            }
            if (rank != neighbour.rank || size != net.size) {
                throw new FabricException("the ranks have different lists of addresses: " + neighbour + " of "
                        + net.size + " takes itself for rank " + rank + " of " + size);
            }
        }
    }

    private void openMailboxes() throws InterruptedException {
        int mailboxBytes = Mailbox.bytes(net.size);
        List<Member> near = neighbours.stream()
                .filter(neighbour -> neighbour.peer.route().equals(Optional.of("shm")))
                .toList();
        MemoryRegion region = near.isEmpty()
                ? null
                : net.endpoint
                        .domain()
                        .allocate((long) near.size() * mailboxBytes, Access.REMOTE_READ, Access.REMOTE_WRITE);
        byte[] handle =
                region == null ? new byte[RemoteRegion.BYTES] : region.remote().toBytes();
        ByteBuffer offers = ByteBuffer.allocate(neighbours.size() * OFFER_BYTES);
        neighbours.forEach(neighbour -> offers.putInt(near.indexOf(neighbour)).put(handle));
        ByteBuffer answers = swap(offers, OFFER_BYTES);
        for (Member neighbour : neighbours) {
            long place = answers.getInt();
            answers.get(handle);
            if (region != null && near.contains(neighbour) && place != NO_MAILBOX) {
                ByteBuffer inbox = region.buffer((long) near.indexOf(neighbour) * mailboxBytes, mailboxBytes);
                neighbour.mailbox = new Mailbox(
                        neighbour, net.monitor, inbox, RemoteRegion.fromBytes(handle), place * mailboxBytes);
                neighbour.mailbox.map();
            }
        }
    }

    /** Sends each neighbour its part, and returns theirs. */
    private ByteBuffer swap(ByteBuffer parts, int partBytes) throws InterruptedException {
        ByteBuffer answers = ByteBuffer.allocate(parts.capacity());
        for (int i = 0; i < neighbours.size(); i++) {
            net.send(neighbours.get(i).rank, parts, i * partBytes, partBytes);
        }
        for (int i = 0; i < neighbours.size(); i++) {
            net.receive(neighbours.get(i).rank, answers, i * partBytes, partBytes);
        }
        net.await();
        return answers;
    }
}
