/** Weft's API. Start at {@link dev.weft.Fabrics}. */
module dev.weft {
    requires static transitive org.jspecify;

    exports dev.weft;
    exports dev.weft.futures;

    uses dev.weft.Provider;
}
