package dev.weft.tests;

import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.AddressFormat;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Progress;
import dev.weft.Settings;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine does to spare the kernel work while a socket is busy. */
class BusyLinkTest {
    /** Several of the intervals after which a busy link leaves the selector. */
    private static final Duration BUSY = Duration.ofMillis(50);

    /** No heartbeat may hide a wake-up that is lost. */
    private static Rig rig(String provider) {
        return Subject.SOCKETS.rig(
                EndpointType.RDM,
                Hints.of(EndpointType.RDM)
                        .provider(provider)
                        .domain("lo")
                        .addressFormat(AddressFormat.IPV4)
                        .progress(Progress.MANUAL)
                        .set(Settings.PEER_TIMEOUT, Duration.ofHours(1)));
    }

    private static void keepBusy(Rig.Pair pair) {
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < BUSY.toNanos(); ) {
            pair.a().reach(pair.b());
            pair.b().reach(pair.a());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "udp"})
    @Rule("3.8")
    void aLinkThatWasBusyStillEndsAWait(String provider) throws IOException {
        try (Rig rig = rig(provider)) {
            Rig.Pair pair = rig.pair();
            Host sleeper = pair.b().host();
            keepBusy(pair);
            Op receive = pair.b().receive(blank(SMALL));
            Rig.Task waiter = rig.lend(sleeper, () -> {
                while (!receive.isDone()) {
                    sleeper.completions.await(sleeper, Rig.FOR_EVER);
                }
            });
            rig.pollFor(BUSY);
            pair.a().inject(payload(1, SMALL));
            waiter.join();
            assertThat(receive.ok().length()).isEqualTo(SMALL);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "udp"})
    @Rule("3.9")
    void aNewPeerIsServedOnceTheBusyOneHasGone(String provider) throws IOException {
        try (Rig rig = rig(provider)) {
            Rig.Pair pair = rig.pair();
            keepBusy(pair);
            pair.a().close();
            Host late = rig.host();
            assertThat(rig.side(late, late.open(), pair.b().endpoint().address())
                            .reach(pair.b())
                            .length())
                    .isEqualTo(SMALL);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sockets", "udp"})
    @Rule("3.9")
    void aSendWithMoreWaitsForTheFlush(String provider) throws IOException {
        try (Rig rig = rig(provider)) {
            Rig.Pair pair = rig.pair();
            Side a = pair.a();
            a.reach(pair.b());
            a.host().polled = false;
            a.host().poll();
            long before = a.endpoint().statistics().traffic().bytesSent();
            a.endpoint().send(a.peer(), payload(1, SMALL), 0, SMALL, 0, Options.INJECT.and(Options.MORE), null);
            a.inject(payload(2, SMALL));
            assertThat(a.endpoint().statistics().traffic().bytesSent()).isEqualTo(before);
            a.endpoint().flush();
            pair.b().expect(payload(1, SMALL));
            pair.b().expect(payload(2, SMALL));
            a.host().polled = true;
        }
    }
}
