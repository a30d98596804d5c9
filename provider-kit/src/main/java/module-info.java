/** The protocol engine. A provider extends {@link dev.weft.kit.TransportProvider} and supplies links. */
// Agrona declares only its module's name, and the providers are compiled after the kit.
@SuppressWarnings({"requires-automatic", "module"})
module dev.weft.kit {
    requires transitive dev.weft;
    requires jdk.jfr;
    requires org.agrona;

    exports dev.weft.kit;
    exports dev.weft.kit.link;
    exports dev.weft.kit.natives;
    exports dev.weft.kit.sysfs to
            dev.weft.psm,
            dev.weft.verbs;

    uses dev.weft.kit.link.LocalRoute;
}
