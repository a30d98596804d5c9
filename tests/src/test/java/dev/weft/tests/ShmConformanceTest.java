package dev.weft.tests;

import dev.weft.Hints;

class ShmConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Subject.SHM.hints();
    }
}
