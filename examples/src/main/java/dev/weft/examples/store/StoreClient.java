package dev.weft.examples.store;

import dev.weft.Address;
import dev.weft.Completion;
import dev.weft.Endpoint;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Puts by message, and gets by reading the server's table. For one thread at a time. */
public final class StoreClient {
    private static final Duration WAIT = Duration.ofSeconds(1);

    /** A put tears a slot for microseconds. One that stays torn was left by a server that died. */
    private static final Duration TORN_LIMIT = Duration.ofSeconds(30);

    private final Endpoint endpoint;
    private final Peer server;
    private final RemoteRegion table;
    private final ByteBuffer slot = ByteBuffer.allocateDirect(Slot.BYTES);

    /** Asks the server for its table. The client takes all the completions of the server's local endpoint. */
    StoreClient(Peer server) throws InterruptedException {
        this.server = server;
        endpoint = server.endpoint();
        table = RemoteRegion.fromBytes(call(StoreServer.OPEN, ByteBuffer.allocate(0), RemoteRegion.BYTES));
    }

    /** Gets a key's value, or with a value, puts it. */
    public static void main(String[] args) throws InterruptedException {
        if (args.length != 2 && args.length != 3) {
            System.err.println("usage: StoreClient ADDRESS KEY [VALUE]");
            System.exit(2);
        }
        Address address = Address.parse(args[0]);
        try (Endpoint endpoint = Fabrics.open(StoreServer.HINTS.to(address))) {
            StoreClient client = new StoreClient(endpoint.peers().insert(address));
            if (args.length == 3) {
                client.put(args[1], args[2]);
            } else {
                System.out.println(client.get(args[1]).orElse("(no value)"));
            }
        }
    }

    void put(String key, String value) throws InterruptedException {
        if (call(StoreServer.PUT, new Slot(key, value).encode(), 1)[0] == 0) {
            throw new IllegalStateException("the store is full");
        }
    }

    Optional<String> get(String key) throws InterruptedException {
        for (long attempt = 0; attempt < table.sizeBytes() / Slot.BYTES; attempt++) {
            Optional<Slot> entry = read(Slot.offset(key, attempt, table.sizeBytes()));
            if (entry.isEmpty() || entry.get().key().equals(key)) {
                return entry.map(Slot::value);
            }
        }
        return Optional.empty();
    }

    /** Reads a slot, again and again while a put is changing it. */
    private Optional<Slot> read(long offset) throws InterruptedException {
        long deadline = System.nanoTime() + TORN_LIMIT.toNanos();
        do {
            complete(() -> endpoint.rma().read(server, table, offset, slot, null));
            Slot entry = Slot.decode(slot);
            if (entry != null || Slot.isEmpty(slot)) {
                return Optional.ofNullable(entry);
            }
        } while (System.nanoTime() - deadline < 0);
        throw new IllegalStateException("the slot at offset " + offset + " stays torn");
    }

    private byte[] call(long tag, ByteBuffer request, int answerBytes) throws InterruptedException {
        ByteBuffer answer = ByteBuffer.allocate(answerBytes);
        complete(() -> endpoint.tagged().send(server, request, tag, null));
        complete(() -> endpoint.receive(server, answer, null));
        return answer.array();
    }

    /** Posts one operation and waits for it. That needs no deadline: it fails if the server does. */
    private void complete(BooleanSupplier post) throws InterruptedException {
        boolean posted = false;
        do {
            posted = posted || post.getAsBoolean();
        } while (endpoint.completions().await(StoreClient::check, WAIT) == 0);
    }

    private static void check(Completion completion) {
        FabricException cause = completion.cause();
        if (cause != null) {
            throw cause;
        }
    }
}
