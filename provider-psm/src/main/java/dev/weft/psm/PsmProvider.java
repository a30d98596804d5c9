package dev.weft.psm;

import dev.weft.Setting;
import dev.weft.psm.library.Generation;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** TrueScale (QLogic InfiniPath) adapters, through libpsm_infinipath. Its addresses are {@code psm://process:port}. */
public final class PsmProvider extends MatchedQueueProvider {
    private static final PsmSettings SETTINGS = PsmSettings.of(Generation.PSM);

    /** The library's devices. Unset, it follows {@code PSM_DEVICES}. */
    public static final Setting<String> DEVICES = SETTINGS.devices();

    /** The job key. */
    public static final Setting<String> UUID = SETTINGS.jobKey();

    /** The library's name or path. */
    public static final Setting<String> LIBRARY = SETTINGS.library();

    /** For {@link ServiceLoader}. */
    public PsmProvider() {
        this(Path.of("/"));
    }

    PsmProvider(Path root) {
        super(SETTINGS, new Adapters(Adapters.Family.TRUESCALE, root));
    }
}
