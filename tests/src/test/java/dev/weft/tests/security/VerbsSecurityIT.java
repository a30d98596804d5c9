package dev.weft.tests.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Hints;
import org.junit.jupiter.api.Test;

/** For {@code tests/vm/run}. */
class VerbsSecurityIT {
    @Test
    void strangersKeysAndTls() throws Exception {
        NativeFabricCases.run("verbs");
    }

    @Test
    void aRequestWithoutWeftsGreetingIsRejected() throws Exception {
        try (Scene scene = new Scene()) {
            Party server = scene.party(Way.VERBS.rdm());
            Lobby stranger = scene.own(new Lobby(Way.VERBS.hints(Hints.of(EndpointType.MSG))));
            for (String data : new String[] {"", "WFRC", "x".repeat(55)}) {
                stranger.connect(server.address(), data);
                stranger.next(Event.Rejected.class);
            }
            scene.party(Way.VERBS.rdm()).reach(server);
            assertThat(server.endpoint.events().poll()).isNull();
        }
    }
}
