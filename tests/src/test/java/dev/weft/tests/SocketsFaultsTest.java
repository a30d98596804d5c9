package dev.weft.tests;

import org.junit.jupiter.api.Order;

@Order(FaultSuite.LAST)
class SocketsFaultsTest extends FaultSuite {
    SocketsFaultsTest() {
        super(Subject.SOCKETS);
    }
}
