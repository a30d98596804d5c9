/** The {@code uds} provider. */
module dev.weft.examples.uds {
    requires dev.weft.kit;

    provides dev.weft.Provider with
            dev.weft.examples.uds.UdsProvider;
}
