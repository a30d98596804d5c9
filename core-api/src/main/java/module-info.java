/** Weft's API. Start at {@link dev.weft.Fabrics}. */
module dev.weft {
    requires static transitive org.jspecify;

    exports dev.weft;

    uses dev.weft.Provider;
}
