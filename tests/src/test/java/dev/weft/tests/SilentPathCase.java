package dev.weft.tests;

import static dev.weft.tests.Payloads.blank;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.EndpointOptions;
import dev.weft.Event;
import dev.weft.Progress;
import dev.weft.RemoteRegion;
import dev.weft.Settings;
import dev.weft.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A path that drops every packet, with no reset, and then returns. */
abstract class SilentPathCase extends FaultCases {
    private static final int FILLS_A_LINK = 16 << 20;

    /** Far less than the kernel's own timeouts, which take minutes. */
    private static final Duration SOON = TIMEOUT.multipliedBy(10);

    SilentPathCase(Subject subject) {
        super(subject);
    }

    /** Starts an actor at the path's other end, which never gives a peer up. */
    abstract Child remoteActor(Progress progress) throws IOException;

    /** Whether the path's own protocol retries for longer than the case keeps it cut. */
    boolean retriesForMinutes() {
        return true;
    }

    abstract void cut() throws IOException, InterruptedException;

    abstract void mend() throws IOException, InterruptedException;

    void aSilentPathFailsOperationsAndWorksAgain() throws IOException, InterruptedException {
        UnaryOperator<EndpointOptions> impatient = options -> options.set(Settings.PEER_TIMEOUT, TIMEOUT);
        UnaryOperator<EndpointOptions> patient = options -> options.set(Settings.PEER_TIMEOUT, Rig.FOR_EVER);
        Child automatic = remoteActor(Progress.AUTO);
        Child manual = remoteActor(Progress.MANUAL);
        RemoteRegion region = Actor.region(rig, manual, "register", FILLS_A_LINK);
        Side lasting = Actor.meet(rig, automatic, patient);
        Side heartbeats = Actor.meet(rig, automatic, impatient);
        Side idle = Actor.meet(rig, manual, impatient);
        Side unacknowledged = Actor.meet(rig, manual, impatient);
        Side windowClosed = Actor.meet(rig, manual, impatient);
        List<Side> failing = List.of(heartbeats, idle, unacknowledged, windowClosed);
        List<Op> doomed = new ArrayList<>(List.of(windowClosed.write(region, 0, blank(FILLS_A_LINK))));
        failing.forEach(side -> doomed.add(side.receiveFromPeer(blank(1))));
        rig.pollFor(Duration.ofMillis(300));

        cut();
        long cutNs = System.nanoTime();
        doomed.add(unacknowledged.flush());
        Side late = rig.dial(lasting.peer().address(), impatient);
        Op unreachable = late.flush();
        Op delayed = retriesForMinutes() ? lasting.flush() : null;
        Op delayedDial = rig.dial(lasting.peer().address(), patient).flush();
        doomed.forEach(op -> op.endsAs(Status.PEER_FAILED));
        unreachable.endsAs(Status.UNREACHABLE);
        assertThat(Duration.ofNanos(System.nanoTime() - cutNs)).isBetween(TIMEOUT, SOON);
        failing.forEach(side -> side.nextEvent(Event.PeerFailed.class));
        late.nextEvent(Event.PeerFailed.class);

        mend();
        for (Side side : failing) {
            Actor.exchange(side, side.equals(heartbeats) ? automatic : manual);
            side.assertNoEvent();
        }
        Actor.exchange(late, automatic);
        delayedDial.ok();
        Actor.exchange(lasting, automatic);
        if (delayed != null) {
            delayed.ok();
        }
        lasting.assertNoEvent();
    }
}
