package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.Event;
import dev.weft.Options;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Peers that die, pause, start late or leave. */
@ParameterizedClass
@EnumSource(Route.class)
@Timeout(300)
class PeerFailureTest {
    /** Long enough that a busy machine does not starve a healthy peer for all of it. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final Route route;
    private final Rig rig;
    private final Children children = new Children();

    PeerFailureTest(Route route) {
        this.route = route;
        rig = route.rig();
    }

    /** The children go first, or closing would linger for one that does not poll. */
    @AfterEach
    void close() throws IOException {
        try (rig) {
            children.close();
        }
    }

    @Test
    @Rule({"6.6", "6.8"})
    void aKilledPeerFailsEveryOperationAndWorksAgainAfterARestart() throws Exception {
        Child victim = children.actor(route);
        // Death must be seen from the link, long before this timeout.
        Side side = Actor.meet(rig, victim, options -> options.set(Settings.PEER_TIMEOUT, Rig.FOR_EVER));
        assertThat(side.peer().route()).contains(route.carrier);
        Side bystander = rig.dial(side.endpoint().address(), options -> options);
        bystander.reach(side);
        RemoteRegion region = Actor.region(rig, victim, "register", 16 << 20);
        victim.ask(rig, "offer", side.endpoint().address());
        side.awaitUnexpected(0);
        victim.pause(rig);
        List<Op> pending = List.of(
                side.receiveTagged(blank(LARGE), 0, 0),
                side.send(blank(1), Options.DELIVERY_COMPLETE),
                side.send(blank(LARGE), Options.QUIET),
                side.read(region, 0, blank(LARGE)),
                side.fetchAdd(region, 0, 1),
                side.write(region, 0, blank(16 << 20)),
                side.flush(),
                side.send(blank(2), Options.FENCE),
                side.receiveFromPeer(blank(1)));
        rig.settle();
        victim.kill();
        pending.forEach(op -> op.endsAs(Status.PEER_FAILED));
        assertThat(side.nextEvent(Event.PeerFailed.class).peer()).isSameAs(side.peer());
        bystander.reach(side);

        Child restarted = children.actor(route, Progress.AUTO, side.peer().address());
        Actor.exchange(side, restarted);
        side.read(region, 0, blank(8)).endsAs(Status.BAD_KEY);
        assertThat(side.peer().route()).contains(route.carrier);
        side.assertNoEvent();
    }

    @Test
    @Rule({"6.6", "4.7"})
    void aKilledPeersMappedRegionStopsWorking() throws IOException {
        Child victim = children.actor(route);
        Side side = Actor.meet(rig, victim, options -> options);
        RemoteRegion region = Actor.region(rig, victim, "allocate", 8);
        IntStream.range(0, 3).forEach(i -> side.fetchAdd(region, 0, 1).ok());
        victim.kill();
        side.nextEvent(Event.PeerFailed.class);
        Actor.exchange(side, children.actor(route, Progress.AUTO, side.peer().address()));
        side.fetchAdd(region, 0, 1).endsAs(Status.BAD_KEY);
    }

    @Test
    @Rule("6.5")
    void aClientMayStartBeforeItsServersProcess() throws IOException {
        Address address = rig.vacantAddress();
        Side client = rig.dial(address, options -> options);
        client.send(payload(1, LARGE)).staysPending();
        children.actor(route, Progress.AUTO, address).tell("echo");
        client.expect(payload(1, LARGE));
        client.assertNoEvent();
    }

    @Test
    @Rule("6.7")
    void onlyASilentPeerWithAutomaticProgressIsDead() throws Exception {
        String timeout = "-Dweft.peer.timeout=" + TIMEOUT.toSeconds() + "s";
        Child idle = children.actor(route);
        Child computing = children.actor(route, Progress.MANUAL);
        Child paused = children.actor(route, timeout);
        List<Child> all = List.of(idle, computing, paused);
        all.forEach(child -> Actor.addressOf(rig, child));
        List<Side> judges = all.stream()
                .map(child -> Actor.meet(rig, child, options -> options.set(Settings.PEER_TIMEOUT, TIMEOUT)))
                .toList();
        Side patient = Actor.meet(rig, paused, options -> options.set(Settings.PEER_TIMEOUT, Rig.FOR_EVER));
        Side impatient = judges.get(2);
        Op doomed = impatient.receiveFromPeer(blank(1));

        paused.pause(rig);
        Op delayed = patient.flush();
        doomed.endsAs(Status.PEER_FAILED);
        impatient.nextEvent(Event.PeerFailed.class);
        rig.pollFor(TIMEOUT.dividedBy(3));
        paused.resume();

        delayed.ok();
        assertThat(paused.ask(rig, "failed"))
                .as("whom the paused side blames")
                .doesNotContain(patient.endpoint().address().toString());
        Actor.exchange(patient, paused);
        patient.assertNoEvent();
        for (int i = 0; i < all.size(); i++) {
            Actor.exchange(judges.get(i), all.get(i));
            judges.get(i).assertNoEvent();
        }
    }

    @ParameterizedTest
    @CsvSource({"close-and-halt, AUTO", "close-and-halt, MANUAL", "exit, AUTO", "return, AUTO"})
    @Rule({"6.3", "6.9"})
    void everythingArrivesFromAProcessThatEndsAtOnce(String ending, Progress progress) throws IOException {
        int count = 2000;
        Child sender = children.actor(route, progress);
        Side side = rig.dial(Actor.addressOf(rig, sender), options -> options);
        sender.tell("farewell", side.endpoint().address(), count, ending + "\nreturn");
        side.expect(payload(0, LARGE));
        sender.exits(rig);
        IntStream.range(0, count).forEach(i -> side.expect(payload(i, SMALL)));
        side.nextEvent(Event.Disconnected.class);
    }
}
