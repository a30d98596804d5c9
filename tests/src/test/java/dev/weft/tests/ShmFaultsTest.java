package dev.weft.tests;

class ShmFaultsTest extends FaultSuite {
    ShmFaultsTest() {
        super(Subject.SHM);
    }
}
