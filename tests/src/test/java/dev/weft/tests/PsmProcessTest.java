package dev.weft.tests;

import static dev.weft.tests.FaultCases.TIMEOUT;
import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Options;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.SharedKey;
import dev.weft.Status;
import dev.weft.tests.PsmLab.Bench;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Endpoints in separate processes, over the libraries' own shm devices. */
@Timeout(300)
@Order(FaultSuite.LAST)
class PsmProcessTest {

    private static Child actor(Object... words) throws IOException {
        List<Object> all = new ArrayList<>(List.of(PsmLab.subject()));
        all.addAll(List.of(words));
        return PsmLab.start(Actor.class, all.toArray());
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @EnumSource(names = {"PSM2", "PSM_WITH_ALLOCATOR"})
    @Rule({"6.6", "6.7"})
    void aKilledPeerFailsEveryOperationAndBlocksNoCall(Bench bench) throws Exception {
        PsmLab.run(bench, getClass(), "killAPeer");
    }

    // The peer has manual progress, which on other providers would excuse its silence.
    static void killAPeer() throws Exception {
        try (Rig rig = PsmLab.rig();
                Child victim = actor(Progress.MANUAL)) {
            Side side = Actor.meet(rig, victim, options -> options.set(Settings.PEER_TIMEOUT, TIMEOUT));
            try {
                RemoteRegion region = Actor.region(rig, victim, "register", 8 << 20);
                victim.tell("echo");
                List<Op> cutShort = IntStream.range(0, 16)
                        .mapToObj(i -> side.write(region, 0, blank(4 << 20)))
                        .toList();
                cutShort.get(0).ok();
                victim.kill();
                List<Op> pending = new ArrayList<>(List.of(
                        side.receiveFromPeer(blank(1)),
                        side.send(blank(1), Options.DELIVERY_COMPLETE),
                        side.read(region, 0, blank(LARGE)),
                        side.write(region, 0, blank(8 << 20))));
                // Their first messages alone would overfill the dead peer's queue of 1,024, and block for good.
                Host crowd = rig.host();
                List<Op> latecomers = IntStream.range(0, 1100)
                        .mapToObj(i -> crowd.domain.openEndpoint(crowd.options().set(Settings.PEER_TIMEOUT, TIMEOUT)))
                        .map(endpoint ->
                                rig.side(crowd, endpoint, side.peer().address()).send(blank(1)))
                        .toList();
                pending.forEach(op -> assertThat(op.endsAs(Status.PEER_FAILED).cause())
                        .hasMessageContaining("silent for " + TIMEOUT.toMillis() + " ms"));
                cutShort.forEach(op -> op.endsAs(Status.OK, Status.PEER_FAILED));
                latecomers.forEach(op -> op.endsAs(Status.UNREACHABLE));
                assertThat(side.nextEvent(Event.PeerFailed.class).peer()).isSameAs(side.peer());
                rig.dial(side.endpoint().address(), options -> options).reach(side);
            } finally {
                PsmLab.sweep(victim);
            }
        }
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @EnumSource(names = {"PSM2", "PSM_WITH_ALLOCATOR"})
    @Rule("3.8")
    void anIdlePeerSleeps(Bench bench) throws Exception {
        PsmLab.run(bench, getClass(), "idle");
    }

    static void idle() throws IOException {
        Duration time = Duration.ofSeconds(1);

        try (Rig rig = PsmLab.rig();
                Child actor = actor()) {
            Actor.meet(rig, actor, options -> options);
            assertThat(Duration.ofNanos(Long.parseLong(actor.ask(rig, "idle", time))))
                    .as("the processor time of all its threads")
                    .isLessThan(time.dividedBy(5));
            actor.tell("return");
            actor.exits(rig);
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    @Rule("6.5")
    void addressesThatWouldCrashPsm2AreUnreachable() throws Exception {
        PsmLab.run(Bench.PSM2, getClass(), "dialTheUnreachable");
    }

    static void dialTheUnreachable() throws IOException {
        try (Rig rig = PsmLab.rig();
                Child actor = actor("-Dweft.psm2.uuid=another job")) {
            Address stranger = Actor.addressOf(rig, actor);
            assertUnreachable(rig, Map.of(stranger.host(), "another job key (FI_PSM2_UUID)"));
            actor.tell("return");
            actor.exits(rig);
            long parent = ProcessHandle.current().parent().orElseThrow().pid();
            assertUnreachable(
                    rig,
                    Map.of(
                            "%x0000000a-1".formatted(actor.pid()),
                            "no running process",
                            "%x0000000a-1".formatted(parent),
                            "no shm device",
                            "7-1",
                            "another format"));
        }
    }

    private static void assertUnreachable(Rig rig, Map<String, String> reasonsByHost) {
        Map<String, Op> sends = new HashMap<>();
        reasonsByHost.forEach((host, reason) -> sends.put(
                reason,
                rig.dial(new Address("psm2", host, 1), options -> options.set(Settings.PEER_TIMEOUT, TIMEOUT))
                        .send(blank(1))));
        sends.forEach((reason, send) ->
                assertThat(send.endsAs(Status.UNREACHABLE).cause()).hasMessageContaining(reason));
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    @Rule("6.5")
    void aPeerThatMissesTheLibrarysConnectIsTriedAgain() throws Exception {
        PsmLab.run(Bench.PSM2, getClass(), "dialAStoppedPeer");
    }

    static void dialAStoppedPeer() throws Exception {
        try (Rig rig = PsmLab.rig();
                Child actor = actor()) {
            Side side =
                    rig.dial(Actor.addressOf(rig, actor), options -> options.set(Settings.PEER_TIMEOUT, Rig.FOR_EVER));
            actor.pause(rig);
            Op send = side.send(payload(1, SMALL), Options.TRANSMIT_COMPLETE);
            rig.pollFor(Duration.ofMillis(2500));
            Rig.Pair bystanders = rig.pair();
            bystanders.a().reach(bystanders.b());
            send.staysPending();
            actor.resume();
            send.ok();
            actor.tell("return");
            actor.exits(rig);
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void theSameHostRouteAndAKeyWorkAboveIt() throws Exception {
        PsmLab.run(Bench.PSM2, getClass(), "stackSetUpStages");
    }

    static void stackSetUpStages() throws IOException {
        Subject mixed = new Subject("psm2,shm", "", "shm");
        try (Rig rig = mixed.rig(EndpointType.RDM, mixed.hints().domain("local").key(SharedKey.random()))) {
            Rig.Pair pair = rig.pair();
            pair.a().reach(pair.b());
            assertThat(pair.a().endpoint().address().scheme()).isEqualTo("psm2");
            assertThat(pair.a().peer().route()).contains("shm");
        }
    }
}
