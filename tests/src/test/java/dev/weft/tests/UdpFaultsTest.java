package dev.weft.tests;

import org.junit.jupiter.api.Order;

@Order(FaultSuite.LAST)
class UdpFaultsTest extends FaultSuite {
    UdpFaultsTest() {
        super(Subject.UDP);
    }
}
