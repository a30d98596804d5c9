package dev.weft.tests;

class SameHostFaultsTest extends FaultSuite {
    SameHostFaultsTest() {
        super(Subject.SAME_HOST);
    }
}
