package dev.weft.tests;

class UdpFaultsTest extends FaultSuite {
    UdpFaultsTest() {
        super(Subject.UDP);
    }
}
