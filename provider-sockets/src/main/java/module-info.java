/** The {@code sockets} provider: TCP through NIO. */
module dev.weft.sockets {
    requires transitive dev.weft.kit;
    requires jdk.net;

    exports dev.weft.sockets;

    provides dev.weft.Provider with
            dev.weft.sockets.SocketsProvider;
}
