/** The {@code udp} provider: plain datagrams, multicast, and reliable endpoints over them. */
@SuppressWarnings("requires-automatic") // Agrona declares only its module's name
module dev.weft.udp {
    requires transitive dev.weft.kit;
    requires jdk.net;
    requires org.agrona;

    exports dev.weft.udp;

    provides dev.weft.Provider with
            dev.weft.udp.UdpProvider;
}
