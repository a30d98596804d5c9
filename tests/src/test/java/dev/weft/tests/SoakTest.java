package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SoakTest {
    @Test
    @Rule({"1.1", "2.2", "4.5", "6.6", "6.8"})
    void theSoakSurvivesAKillAndAClose() throws IOException, InterruptedException {
        try (Soak soak = new Soak(Soak.SUBJECTS, 1)) {
            soak.recover();
            soak.inflict(Soak.Fault.KILL);
            soak.inflict(Soak.Fault.REOPEN);
            soak.finish();
            assertThat(soak.operations()).isPositive();
        }
    }
}
