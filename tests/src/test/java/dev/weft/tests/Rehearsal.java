package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.payload;

import dev.weft.RemoteRegion;
import java.util.List;

/** A little of what the tests' processes do, from which their {@link ClassCache} is made. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) throws Exception {
        for (Subject subject : List.of(Subject.SOCKETS, Subject.SAME_HOST, Subject.UDP)) {
            try (Rig rig = subject.rig()) {
                Rig.Pair pair = rig.pair();
                Side side = pair.a();
                RemoteRegion region = pair.b().host().allocate(SMALL).remote();
                side.reach(pair.b());
                side.sendTagged(payload(1, LARGE), 0);
                pair.b().expectTagged(payload(1, LARGE), 0, 0);
                side.write(region, 0, payload(1, SMALL)).ok();
                Side.expect(payload(1, SMALL), into -> side.read(region, 0, into));
                side.fetchAdd(region, 0, 1).ok();
                side.assertNoEvent();
            }
        }

        Census.take();
    }
}
