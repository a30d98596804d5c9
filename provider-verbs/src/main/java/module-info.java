/** The {@code verbs} provider: InfiniBand, RoCE and iWARP. */
@SuppressWarnings("requires-automatic") // Agrona declares only its module's name
module dev.weft.verbs {
    requires transitive dev.weft.kit;
    requires com.sun.jna;
    requires org.agrona;

    exports dev.weft.verbs;

    provides dev.weft.Provider with
            dev.weft.verbs.VerbsProvider;
}
