package dev.weft.tests;

/** For {@code tests/vm/run}, which chooses the device and the cases, and scales them to an emulated machine. */
class VerbsFaultsIT extends FaultSuite {
    VerbsFaultsIT() {
        super(new Subject("verbs", System.getProperty("weft.faults.device", "rxe0"), "verbs"));
    }
}
