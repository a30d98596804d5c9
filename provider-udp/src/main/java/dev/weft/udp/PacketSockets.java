package dev.weft.udp;

import dev.weft.EndpointType;
import dev.weft.Log;
import dev.weft.Settings;
import dev.weft.udp.socket.LinuxSocket;
import dev.weft.udp.socket.NioSocket;
import dev.weft.udp.socket.PacketSocket;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.DatagramChannel;
import java.util.Set;

/** Chooses the form of a socket. C is called only when a native one is opened. */
final class PacketSockets {
    private PacketSockets() {}

    /** Starts to drive a bound channel that does not block. */
    static PacketSocket open(EndpointType type, Settings settings, DatagramChannel channel, Log log)
            throws IOException {
        UdpIo io = settings.get(UdpProvider.IO);
        boolean offload = settings.get(UdpProvider.OFFLOAD);
        if (io == UdpIo.NIO || (io == UdpIo.AUTO && !isSupportedLinux())) {
            return new NioSocket(channel);
        }
        if (!isSupportedLinux()) {
            throw new IOException("native UDP needs Linux on x86-64 or AArch64: set FI_UDP_IO=nio");
        }
        try {
            // A DGRAM endpoint tells how many datagrams were dropped, which joining would blur.
            return new LinuxSocket(channel, offload, offload && type != EndpointType.DGRAM);
        } catch (IOException | LinkageError | IllegalCallerException e) {
            if (io != UdpIo.AUTO) {
                throw new IOException("native UDP is not available: " + e, e);
            }
            log.log(Level.WARNING, () -> "using NIO, which is slower, since native UDP is not available: " + e);
            return new NioSocket(channel);
        }
    }

    private static boolean isSupportedLinux() {
        return "Linux".equals(System.getProperty("os.name"))
                && Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"));
    }
}
