/** The {@code psm2} and {@code psm} providers, for Omni-Path and TrueScale adapters. */
@SuppressWarnings("requires-automatic") // Agrona declares only its module's name
module dev.weft.psm {
    requires transitive dev.weft.kit;
    requires com.sun.jna;
    requires org.agrona;

    exports dev.weft.psm;

    provides dev.weft.Provider with
            dev.weft.psm.Psm2Provider,
            dev.weft.psm.PsmProvider;
}
