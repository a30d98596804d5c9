/** The {@code shm} provider: shared memory between processes on one host. */
module dev.weft.shm {
    requires transitive dev.weft.kit;

    exports dev.weft.shm;

    provides dev.weft.Provider with
            dev.weft.shm.ShmProvider;
    provides dev.weft.kit.link.LocalRoute with
            dev.weft.shm.ShmProvider;
}
