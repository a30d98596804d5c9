package dev.weft.tests;

import dev.weft.Hints;

class SocketsConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Subject.SOCKETS.hints();
    }
}
