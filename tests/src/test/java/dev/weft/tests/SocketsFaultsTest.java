package dev.weft.tests;

class SocketsFaultsTest extends FaultSuite {
    SocketsFaultsTest() {
        super(Subject.SOCKETS);
    }
}
