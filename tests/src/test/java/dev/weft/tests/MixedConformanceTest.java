package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Hints;
import dev.weft.Info;
import java.util.Set;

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

    @Override
    protected Set<Mode> modes() {
        return Effort.modes(Mode.SAFE_AUTO, Mode.DOMAIN_MANUAL);
    }
}
