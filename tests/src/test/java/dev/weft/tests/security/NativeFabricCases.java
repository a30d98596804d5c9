package dev.weft.tests.security;

import java.util.List;
import java.util.Locale;

/** The cases of this package for a provider that needs a JVM or a machine of its own. */
public final class NativeFabricCases {
    private NativeFabricCases() {}

    private interface Work {
        void run() throws Exception;
    }

    /** Each case has a scene of its own, as under JUnit. */
    private static void play(Scene scene, Work work) throws Exception {
        try (scene) {
            work.run();
        }
    }

    public static void run(String provider) throws Exception {
        Way way = Way.valueOf(provider.toUpperCase(Locale.ROOT));

        for (int features : List.of(0, Script.KEY, Script.TLS)) {
            StrangersTest babble = new StrangersTest();
            play(babble.scene, () -> babble.nonsenseIsDroppedAtOnceAndDawdlersHoldUpNobody(way, features));
            StrangersTest dawdle = new StrangersTest();
            play(dawdle.scene, () -> dawdle.dawdlersAreDroppedAtThePeerTimeoutEvenIfTheyDrip(way, features));
        }
        StrangersTest frames = new StrangersTest();
        play(frames.scene, () -> frames.anAdmittedStrangerWhoseFrameIsAbsurdlyLongIsDropped(way));
        SharedKeyTest keys = new SharedKeyTest();
        play(keys.scene, () -> {
            keys.onlyTheSameKeyGetsIn(way);
            keys.aDiallerWithAKeyDoesNotFallBack(way);
        });

        TlsTest tls = new TlsTest();
        play(tls.scene, () -> {
            tls.neitherEndFallsBackToPlainText(way);
            tls.bothCertificatesMustBeTrustedAndValid(way);
        });
    }
}
