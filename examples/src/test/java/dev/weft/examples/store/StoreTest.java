package dev.weft.examples.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.Fabrics;
import dev.weft.Peer;
import dev.weft.examples.Program;
import java.io.IOException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server runs in a process of its own. */
@Timeout(120)
class StoreTest {
    private static final int VERSIONS = 1000;

    private static Program serve(String provider) throws IOException {
        String address = provider.equals("shm")
                ? "shm://store-" + ProcessHandle.current().pid()
                : "sockets://127.0.0.1:0";
        return Program.java(StoreServer.class.getName(), address);
    }

    private static Endpoint open(Address server) {
        return Fabrics.open(StoreServer.HINTS.provider(server.scheme()).to(server));
    }

    /** Versions differ in length and all along, so that any mix of two shows. */
    private static String value(int version) {
        return (version + ",").repeat(100 + version % 100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "shm"})
    void getsSeeOnlyWholeValuesAndNeverGoBackWhilePutsRun(String provider) throws Exception {
        try (Program server = serve(provider)) {
            Address address = Address.parse(server.readLine());
            try (Endpoint writing = open(address);
                    Endpoint reading = open(address)) {
                StoreClient writer = new StoreClient(writing.peers().insert(address));
                Peer peer = reading.peers().insert(address);
                StoreClient reader = new StoreClient(peer);
                assertThat(peer.route()).hasValue(provider);
                assertThat(reader.get("key")).isEmpty();
                writer.put("key", value(0));

                FutureTask<Void> puts = new FutureTask<>(() -> {
                    for (int version = 1; version <= VERSIONS; version++) {
                        writer.put("key", value(version));
                    }
                    return null;
                });
                new Thread(puts).start();
                for (int seen = 0; !puts.isDone(); ) {
                    String value = reader.get("key").orElseThrow();
                    int version = Integer.parseInt(value.substring(0, value.indexOf(',')));
                    assertThat(value).isEqualTo(value(version));
                    assertThat(version).isGreaterThanOrEqualTo(seen);
                    seen = version;
                }
                puts.get();
                assertThat(reader.get("key")).hasValue(value(VERSIONS));
            }
        }
    }

    @Test
    void aFullStoreKeepsEveryKeyAndRefusesAnother() throws Exception {
        try (Program server = serve("shm")) {
            Address address = Address.parse(server.readLine());
            try (Endpoint endpoint = open(address)) {
                StoreClient client = new StoreClient(endpoint.peers().insert(address));
                for (int i = 0; i < StoreServer.SLOTS; i++) {
                    client.put("key " + i, value(i));
                }
                assertThatIllegalStateException().isThrownBy(() -> client.put("one more", ""));
                assertThat(client.get("one more")).isEmpty();
                for (int i = 0; i < StoreServer.SLOTS; i++) {
                    assertThat(client.get("key " + i)).hasValue(value(i));
                }
            }
        }
    }

    @Test
    void theCommandLinePutsAndGets() throws Exception {
        try (Program server = serve("sockets")) {
            String address = server.readLine();
            String client = StoreClient.class.getName();
            assertThat(Program.java(client, address, "colour", "deep blue").output())
                    .isEmpty();
            assertThat(Program.java(client, address, "colour").output()).isEqualTo("deep blue");
        }
    }
}
