package dev.weft.tests;

import dev.weft.Progress;
import java.io.IOException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** For {@code tests/vm/run}: two RDMA devices with a cable between them, which {@code tests/vm/cable} lays and cuts. */
@Timeout(600)
class VerbsSilentPathIT {
    @ParameterizedTest
    @ValueSource(strings = {"rxe", "siw"})
    @Rule({"6.5", "6.7", "6.8"})
    void aSilentPathFailsOperationsAndWorksAgain(String driver) throws IOException, InterruptedException {
        Cable cable = new Cable(driver);
        try {
            cable.aSilentPathFailsOperationsAndWorksAgain();
        } finally {
            cable.close();
        }
    }

    private static final class Cable extends SilentPathCase {
        private final String driver;

        Cable(String driver) throws IOException, InterruptedException {
            super(lay(driver));
            this.driver = driver;
        }

        private static Subject lay(String driver) throws IOException, InterruptedException {
            cable("lay", driver);
            return new Subject("verbs", driver + "_a", "verbs");
        }

        private static void cable(String action, String driver) throws IOException, InterruptedException {
            Lab.finish(new ProcessBuilder("tests/vm/cable", action, driver)
                    .redirectErrorStream(true)
                    .start());
        }

        @Override
        Child remoteActor(Progress progress) throws IOException {
            return children.actor(subject.on(driver + "_b"), timeoutOption(Rig.FOR_EVER), progress);
        }

        @Override
        boolean retriesForMinutes() {
            return driver.equals("siw");
        }

        @Override
        void cut() throws IOException, InterruptedException {
            cable("cut", driver);
        }

        @Override
        void mend() throws IOException, InterruptedException {
            cable("mend", driver);
        }
    }
}
