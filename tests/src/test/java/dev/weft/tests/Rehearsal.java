package dev.weft.tests;

import static dev.weft.tests.Payloads.LARGE;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.payload;

import dev.weft.RemoteRegion;
import dev.weft.psm.library.Generation;
import dev.weft.tests.jvm.ClassCache;
import java.util.ArrayList;
import java.util.List;

/** A little of what the tests' processes do, from which their {@link ClassCache} is made. */
public final class Rehearsal {
    private Rehearsal() {}

    /** The argument for a child's {@code java}. */
    public static String cacheOption() {
        return ClassCache.option(Rehearsal.class);
    }

    public static void main(String[] args) throws Exception {
        List<Subject> subjects = new ArrayList<>(List.of(Subject.SOCKETS, Subject.SAME_HOST, Subject.UDP));
        if (PsmLab.isInstalled(Generation.PSM2)) {
            System.setProperty("weft.psm2.devices", "self");
            subjects.add(new Subject("psm2", "", "psm2"));
        }
        for (Subject subject : subjects) {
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
