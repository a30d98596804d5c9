package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Hints;
import dev.weft.Info;

class MixedConformanceTest extends ConformanceKit {
    @Override
    protected Hints hints() {
        return Subject.SAME_HOST.hints();
    }

    @Override
    protected String route(Info info) {
        assertThat(info.provider().name()).isEqualTo("sockets");
        return "shm";
    }
}
