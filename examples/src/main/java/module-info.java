/** Examples. As a module they can reach only what Weft exports. */
module dev.weft.examples {
    requires dev.weft.collectives;
    requires dev.weft.kit;

    provides dev.weft.Provider with
            dev.weft.examples.uds.UdsProvider;
}
