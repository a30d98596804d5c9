package dev.weft.tests.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Event;
import dev.weft.SharedKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a recording holds after a connection, its close and a refusal. */
class FlightRecorderTest {
    @AutoClose
    private final Scene scene = new Scene();

    private List<RecordedEvent> events;

    private RecordedEvent theOne(String name, Address endpoint) {
        List<RecordedEvent> found = events.stream()
                .filter(event -> event.getEventType().getName().equals("dev.weft." + name)
                        && event.getString("endpoint").equals(endpoint.toString()))
                // A listener that has only just opened may ask a good dialler to dial again.
                .filter(event -> !event.toString().contains("younger than the dial"))
                .toList();
        assertThat(found).as("%s among %s", name, events).hasSize(1);
        return found.get(0);
    }

    @Test
    void connectsAndFailuresAreRecordedWithoutTheKey(@TempDir Path directory) throws Exception {
        SharedKey key = SharedKey.random();
        Party server = scene.party(Way.MIXED.rdm().key(key));
        Party client = scene.party(Way.MIXED.rdm().key(key));
        Party stranger = scene.party(Way.MIXED.rdm().key(SharedKey.random()));
        Path file = directory.resolve("weft.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            client.reach(server);
            client.close();
            assertThat(server.endpoint.events().await(Party.PATIENCE)).isInstanceOf(Event.Disconnected.class);
            stranger.failureToward(server.address());
            scene.awaitWarning("different shared keys");
            recording.dump(file);
        }
        events = RecordingFile.readAllEvents(file);

        RecordedEvent connected = theOne("Connected", client.address());
        assertThat(connected.getString("peer")).isEqualTo(server.address().toString());
        assertThat(connected.getString("route")).isEqualTo("shm");
        assertThat(List.of("sharedKey", "tls", "libfabric"))
                .map(connected::getBoolean)
                .containsExactly(true, false, false);
        assertThat(connected.getEventType().getCategoryNames()).containsExactly("Weft");
        RecordedEvent disconnected = theOne("Disconnected", server.address());
        assertThat(disconnected.getString("status")).isEqualTo("PEER_CLOSED");
        assertThat(disconnected.getLong("bytesReceived")).isPositive();
        assertThat(theOne("PeerFailed", stranger.address()).getString("reason")).contains("different shared keys");
        assertThat(theOne("Refused", server.address()).getString("peer")).isEqualTo("127.0.0.1");
        assertThat(Files.readString(file, ISO_8859_1))
                .contains("different shared keys")
                .doesNotContain(new String(key.toBytes(), ISO_8859_1));
    }
}
