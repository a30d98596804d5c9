package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Endpoint;
import dev.weft.MemoryRegion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One endpoint whose peers come by different routes. */
@Timeout(300)
class SameHostTest {
    @AutoClose
    private final Rig rig = Subject.SAME_HOST.rig();

    @AutoClose
    private final Children children = new Children();

    private final Host host = rig.host();
    private final Endpoint endpoint = host.open();

    @Test
    @Rule("5.6")
    void aWildcardReceiveMatchesBothRoutes() throws IOException {
        List<Op> receives = Stream.generate(() -> rig.post(op -> endpoint.receive(blank(LARGE), op)))
                .limit(2)
                .toList();
        for (Subject subject : List.of(Subject.SAME_HOST, Subject.SOCKETS)) {
            assertThat(children.actor(subject).ask(rig, "send", endpoint.address(), LARGE))
                    .isEqualTo(subject.carrier());
        }
        assertThat(receives.stream().map(receive -> receive.ok().peer().route().orElseThrow()))
                .containsExactly("shm", "sockets");
    }

    @Test
    @Rule("5.6")
    void aPeerWithAnotherDevShmIsReachedByTcp() throws Exception {
        Child contained = children.startWithOwnShm("16m", Actor.command(Subject.SAME_HOST));
        assertThat(Actor.meet(rig, contained, options -> options).peer().route())
                .contains("sockets");
        assertThat(contained.ask(rig, "send", endpoint.address(), SMALL)).isEqualTo("sockets");
    }

    @Test
    @Rule("4.9")
    void processesOnBothRoutesAndTheOwnerLoseNoUpdate() throws IOException {
        int count = Effort.THOROUGH ? 20_000 : 4_000;
        MemoryRegion region = host.allocate(8);
        List<Subject> subjects = List.of(Subject.SAME_HOST, Subject.SAME_HOST, Subject.SOCKETS);
        List<Child> adders = new ArrayList<>();
        for (Subject subject : subjects) {
            adders.add(children.actor(subject));
        }
        adders.forEach(adder -> Actor.addressOf(rig, adder));
        long byOwner = AtomicCases.addAsOwnerDuring(rig, region, () -> {
            adders.forEach(adder ->
                    adder.tell("add", endpoint.address(), region.remote().key(), count));
            assertThat(adders.stream().map(adder -> adder.nextLine(rig))).containsExactly("shm", "shm", "sockets");
        });
        assertThat(region.buffer().getLong(0)).isEqualTo(byOwner + 3L * count);
    }
}
