package dev.weft.tests;

import org.junit.jupiter.api.Order;

@Order(FaultSuite.LAST)
class ShmFaultsTest extends FaultSuite {
    ShmFaultsTest() {
        super(Subject.SHM);
    }
}
