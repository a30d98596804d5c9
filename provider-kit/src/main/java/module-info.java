/** The protocol engine. A provider extends {@link dev.weft.kit.TransportProvider} and supplies links. */
@SuppressWarnings("requires-automatic") // Agrona declares only its module's name
module dev.weft.kit {
    requires transitive dev.weft;
    requires jdk.jfr;
    requires org.agrona;
    requires static com.sun.jna;

    exports dev.weft.kit;
    exports dev.weft.kit.link;
    exports dev.weft.kit.natives;

    uses dev.weft.kit.link.LocalRoute;
}
