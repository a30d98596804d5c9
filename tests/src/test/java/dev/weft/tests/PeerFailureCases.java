package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.EndpointOptions;
import dev.weft.EndpointType;
import dev.weft.Event;
import dev.weft.Options;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Peers that die, pause, start late or leave. */
abstract class PeerFailureCases extends FaultCases {
    private static final int WINDOW = 8;
    private static final int FILLS_A_LINK = 16 << 20;

    private final boolean kernelKeepsLinks;

    /** Where the link shows a death, the timeout must not be what finds it. */
    private final UnaryOperator<EndpointOptions> seeingDeath;

    PeerFailureCases(Subject subject) {
        super(subject);
        kernelKeepsLinks = subject.kernelKeepsLinks();
        seeingDeath = timeout(kernelKeepsLinks ? Rig.FOR_EVER : TIMEOUT);
    }

    private static UnaryOperator<EndpointOptions> timeout(Duration timeout) {
        return options -> options.set(Settings.PEER_TIMEOUT, timeout);
    }

    private Child restartable() throws IOException {
        return children.actor(subject, Progress.AUTO, subject.lastingAddress(rig));
    }

    @Test
    @Rule({"6.6", "6.8"})
    void aKilledPeerFailsEveryOperationAndWorksAgainAfterARestart() throws Exception {
        Child victim = restartable();
        Side side = Actor.meet(rig, victim, seeingDeath);
        assertThat(side.peer().route()).contains(subject.carrier());
        Side bystander = rig.dial(side.endpoint().address(), options -> options);
        bystander.reach(side);
        RemoteRegion region = Actor.region(rig, victim, "register", FILLS_A_LINK);
        victim.ask(rig, "offer", side.endpoint().address());
        side.awaitUnexpected(0);
        victim.pause(rig);
        List<Op> pending = List.of(
                side.receiveTagged(blank(LARGE), 0, 0),
                side.send(blank(1), Options.DELIVERY_COMPLETE),
                side.send(blank(LARGE), Options.QUIET),
                side.read(region, 0, blank(LARGE)),
                side.fetchAdd(region, 0, 1),
                side.write(region, 0, blank(FILLS_A_LINK)),
                side.flush(),
                side.send(blank(2), Options.FENCE),
                side.receiveFromPeer(blank(1)));
        rig.settle();
        victim.kill();
        pending.forEach(op -> op.endsAs(Status.PEER_FAILED));
        assertThat(side.nextEvent(Event.PeerFailed.class).peer()).isSameAs(side.peer());
        bystander.reach(side);

        Child restarted = children.actor(subject, Progress.AUTO, side.peer().address());
        Actor.addressOf(rig, restarted);
        Actor.exchange(side, restarted);
        side.read(region, 0, blank(8)).endsAs(Status.BAD_KEY);
        assertThat(side.peer().route()).contains(subject.carrier());
        side.assertNoEvent();
    }

    @Test
    @Rule({"6.6", "4.7"})
    void aKilledPeersMappedRegionStopsWorking() throws IOException {
        Child victim = restartable();
        Side side = Actor.meet(rig, victim, seeingDeath);
        RemoteRegion region = Actor.region(rig, victim, "allocate", 8);
        IntStream.range(0, 3).forEach(i -> side.fetchAdd(region, 0, 1).ok());
        victim.kill();
        side.nextEvent(Event.PeerFailed.class);
        Child restarted = children.actor(subject, Progress.AUTO, side.peer().address());
        Actor.addressOf(rig, restarted);
        Actor.exchange(side, restarted);
        side.fetchAdd(region, 0, 1).endsAs(Status.BAD_KEY);
    }

    @Test
    @Rule("6.5")
    void aClientMayStartBeforeItsServersProcess() throws IOException {
        Address address = subject.lastingAddress(rig);
        Side client = rig.dial(address, timeout(Rig.FOR_EVER));
        client.send(payload(1, LARGE)).staysPending();
        children.actor(subject, Progress.AUTO, address).tell("echo");
        client.expect(payload(1, LARGE));
        client.assertNoEvent();
    }

    /** A stream of one kind of operation, which stops at the first event. */
    private static final class Flow {
        private final Side side;
        private final Op directed;
        private final BiPredicate<Side, Op> post;
        private final List<Op> posted = new ArrayList<>();
        private int done;
        private Event event;

        Flow(Side side, BiPredicate<Side, Op> post) {
            this.side = side;
            this.post = post;
            directed = side.receiveFromPeer(blank(1));
        }

        Flow pump() {
            event = event == null ? side.endpoint().events().poll() : event;
            while (event == null && posted.size() - done < WINDOW) {
                Op op = side.rig().tryPost(each -> post.test(side, each));
                if (op == null) {
                    break;
                }
                posted.add(op.whenDone(result -> done++));
            }
            return this;
        }
    }

    @Test
    @Rule({"6.6", "1.1"})
    void aKillInFullFlowEndsEachOperationOnce() throws IOException {
        Child victim = children.actor(subject);
        RemoteRegion region = Actor.region(rig, victim, "register", LARGE);
        ByteBuffer small = blank(SMALL);
        ByteBuffer large = ByteBuffer.allocateDirect(LARGE);
        // With manual progress no post can slip in between a failure and its event, and dial anew.
        try (Rig manual = subject.rig(EndpointType.RDM, subject.hints().progress(Progress.MANUAL))) {
            List<Flow> flows = Stream.<BiPredicate<Side, Op>>of(
                            (side, op) -> side.endpoint().send(side.peer(), small, op),
                            (side, op) -> side.endpoint().send(side.peer(), large, op),
                            (side, op) -> side.endpoint().rma().read(side.peer(), region, 0, large, op),
                            (side, op) -> side.endpoint().rma().write(side.peer(), region, 0, large, op),
                            (side, op) -> side.endpoint().atomics().fetchAdd(side.peer(), region, 0, 1, op))
                    .map(post -> new Flow(Actor.meet(manual, victim, seeingDeath), post))
                    .toList();
            Side survivor = flows.get(0).side;
            Side bystander = manual.dial(survivor.endpoint().address(), options -> options);
            bystander.reach(survivor);
            victim.tell("sink");
            manual.until(
                    "all to flow",
                    () -> flows.stream().filter(flow -> flow.pump().done < 50).count() == 0);
            Rig.Task killing = manual.start(victim::kill);
            manual.until(
                    "the events",
                    () -> flows.stream()
                                    .filter(flow -> flow.pump().event == null)
                                    .count()
                            == 0);
            killing.join();
            for (Flow flow : flows) {
                flow.posted.forEach(op -> op.endsAs(Status.OK, Status.PEER_FAILED));
                flow.directed.endsAs(Status.PEER_FAILED);
                assertThat(((Event.PeerFailed) flow.event).peer()).isSameAs(flow.side.peer());
                flow.side.assertNoEvent();
            }
            bystander.reach(survivor);
            bystander.assertNoEvent();
        }
    }

    @Test
    @Rule("6.7")
    void aShortPauseFailsNothing() throws Exception {
        Duration timeout = TIMEOUT.multipliedBy(2);
        Child paused = children.actor(subject, timeoutOption(timeout));
        Side side = Actor.meet(rig, paused, timeout(timeout));
        RemoteRegion region = Actor.region(rig, paused, "register", FILLS_A_LINK);
        paused.pause(rig);
        List<Op> delayed = List.of(side.write(region, 0, blank(FILLS_A_LINK)), side.flush());
        rig.pollFor(TIMEOUT);
        paused.resume();
        delayed.forEach(Op::ok);
        Actor.exchange(side, paused);
        side.assertNoEvent();
        assertThat(paused.ask(rig, "events")).isEqualTo("[]");
    }

    @Test
    @Rule({"6.7", "6.8"})
    void afterALongPauseBothRecoverAndThePausedSideBlamesNobody() throws Exception {
        Child paused = children.actor(subject, timeoutOption(TIMEOUT));
        Side impatient = Actor.meet(rig, paused, timeout(TIMEOUT));
        Side patient = Actor.meet(rig, paused, timeout(Rig.FOR_EVER));
        Op doomed = impatient.receiveFromPeer(blank(1));
        paused.ask(rig, "expect", impatient.endpoint().address());

        paused.pause(rig);
        Op delayed = patient.flush();
        assertThat(doomed.endsAs(Status.PEER_FAILED).cause())
                .hasMessageContaining("silent for " + TIMEOUT.toMillis() + " ms");
        impatient.nextEvent(Event.PeerFailed.class);
        paused.resume();

        delayed.ok();
        assertThat(paused.ask(rig, "outcome")).isEqualTo("EXPIRED");
        for (Side side : List.of(impatient, patient)) {
            Actor.exchange(side, paused);
            side.assertNoEvent();
        }
        assertThat(paused.ask(rig, "events")).isEqualTo("[Expired]");
    }

    @Test
    @Rule("6.7")
    void aPeerThatPostsNoReceiveIsNotDead() throws IOException {
        Child slow = children.actor(subject, timeoutOption(TIMEOUT));
        Side side = Actor.meet(rig, slow, timeout(TIMEOUT));
        Op unmatched = side.send(payload(0, LARGE));
        rig.pollFor(TIMEOUT.plus(TIMEOUT.dividedBy(2)));
        unmatched.staysPending();
        slow.ask(rig, "drain", 1, LARGE);
        unmatched.ok();
        side.assertNoEvent();
    }

    @Test
    @Rule("6.7")
    void aPeerThatComputesUnderManualProgressIsNotDeadWhereTheKernelKeepsItsLink() throws IOException {
        Child computing = children.actor(subject, timeoutOption(TIMEOUT), Progress.MANUAL);
        RemoteRegion region = Actor.region(rig, computing, "register", FILLS_A_LINK);
        // It answers only once the actor computes, or a quick set-up would be whole and not half.
        Host late = rig.host(Subject.find(EndpointType.RDM, subject.hints().progress(Progress.MANUAL)));
        Side halfDialled = rig.side(
                late,
                late.domain.openEndpoint(timeout(TIMEOUT).apply(late.options())),
                Actor.addressOf(rig, computing));
        // Last, since the timeout runs from here, and opening a domain can take seconds on a busy machine.
        Side side = Actor.meet(rig, computing, timeout(TIMEOUT));
        late.polled = false;
        computing.ask(rig, "offer", halfDialled.endpoint().address());
        computing.ask(rig, "events");
        late.polled = true;
        Op write = side.write(region, 0, blank(FILLS_A_LINK));
        rig.pollFor(TIMEOUT.multipliedBy(2));
        if (!kernelKeepsLinks) {
            write.endsAs(Status.PEER_FAILED);
            side.nextEvent(Event.PeerFailed.class);
        }
        Actor.exchange(side, computing);
        write.endsAs(kernelKeepsLinks ? Status.OK : Status.PEER_FAILED);
        computing.tell("echo");
        halfDialled.expectTagged(blank(LARGE), 0, 0);
        halfDialled.send(blank(1), Options.DELIVERY_COMPLETE).ok();
        halfDialled.expect(blank(1));
        computing.nextLine(rig);
        side.assertNoEvent();
        assertThat(computing.ask(rig, "events")).isEqualTo(kernelKeepsLinks ? "[]" : "[Expired]");
    }

    @Test
    @Rule("3.9")
    void aRarePollAfterSpinningNoticesAQuietPeer() throws IOException, InterruptedException {
        try (Rig manual = subject.rig(EndpointType.RDM, subject.hints().progress(Progress.MANUAL))) {
            Rig.Pair pair = manual.pair();
            Side poller = pair.a();
            Side quiet = manual.dial(poller.endpoint().address(), options -> options);
            quiet.reach(poller);
            for (int round = 0; round < 10; round++) {
                manual.pollFor(Duration.ofMillis(30));
                IntStream.range(0, 20).forEach(i -> pair.b().reach(poller));
                Op receive = poller.receive(blank(1));
                IntStream.range(0, 200 + round).forEach(i -> poller.host().poll());
                quiet.inject(blank(1));
                Thread.sleep(100);
                poller.host().poll();
                assertThat(receive.isDone()).as("noticed in round %d", round).isTrue();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"close-and-halt, AUTO", "close-and-halt, MANUAL", "exit, AUTO", "return, AUTO"})
    @Rule({"6.3", "6.9"})
    void everythingArrivesFromAProcessThatEndsAtOnce(String ending, Progress progress) throws IOException {
        for (int left = Integer.getInteger("weft.exits", 1); left > 0; left--) {
            sendAndEnd(ending, progress);
        }
    }

    private void sendAndEnd(String ending, Progress progress) throws IOException {
        int count = 2000;
        Child sender = children.actor(subject, progress);
        Side side = rig.dial(Actor.addressOf(rig, sender), options -> options);
        sender.tell("farewell", side.endpoint().address(), count, ending + "\nreturn");
        side.expect(payload(0, LARGE));
        sender.exits(rig);
        IntStream.range(0, count).forEach(i -> side.expect(payload(i, SMALL)));
        side.nextEvent(Event.Disconnected.class);
        side.host().polled = false;
        side.host().close();
    }
}
