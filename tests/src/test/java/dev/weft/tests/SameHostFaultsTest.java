package dev.weft.tests;

import org.junit.jupiter.api.Order;

@Order(FaultSuite.LAST)
class SameHostFaultsTest extends FaultSuite {
    SameHostFaultsTest() {
        super(Subject.SAME_HOST);
    }
}
