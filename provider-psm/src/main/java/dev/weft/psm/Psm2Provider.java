package dev.weft.psm;

import dev.weft.Setting;
import dev.weft.psm.library.Generation;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** Omni-Path adapters, through libpsm2. Its addresses are {@code psm2://process:port}. */
public final class Psm2Provider extends MatchedQueueProvider {
    private static final PsmSettings SETTINGS = PsmSettings.of(Generation.PSM2);

    /** The library's devices. Unset, it follows {@code PSM2_DEVICES}. */
    public static final Setting<String> DEVICES = SETTINGS.devices();

    /** The job key. */
    public static final Setting<String> UUID = SETTINGS.jobKey();

    /** The library's name or path. */
    public static final Setting<String> LIBRARY = SETTINGS.library();

    /** For {@link ServiceLoader}. */
    public Psm2Provider() {
        this(Path.of("/"));
    }

    Psm2Provider(Path root) {
        super(SETTINGS, new Adapters(Adapters.Family.OMNI_PATH, root));
    }
}
