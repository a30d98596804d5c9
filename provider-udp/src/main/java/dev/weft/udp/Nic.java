package dev.weft.udp;

import dev.weft.Device;
import dev.weft.Settings;
import dev.weft.udp.socket.PacketSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;

/**
 * The network interface behind a device.
 *
 * @param networkInterface the interface
 * @param mtu its MTU, within {@link UdpProvider#MTU}
 */
record Nic(NetworkInterface networkInterface, int mtu) {
    /** Windows gives no MTU for loopback. */
    private static final int ASSUMED_MTU = 1500;

    private static final int IPV4_AND_UDP_HEADER_BYTES = 28;
    private static final int IPV6_AND_UDP_HEADER_BYTES = 48;

    /** Looks the interface up. */
    static Nic of(Device device, Settings settings) throws SocketException {
        NetworkInterface found = NetworkInterface.getByName(device.domain());
        if (found == null) {
            throw new SocketException("interface " + device.domain() + " has gone");
        }
        int mtu = found.getMTU();
        return new Nic(found, Math.min(mtu > 0 ? mtu : ASSUMED_MTU, settings.get(UdpProvider.MTU)));
    }

    /** The largest datagram that leaves unfragmented toward an address of this family. */
    int maxDatagramBytes(InetAddress address) {
        return Math.min(
                mtu - (address instanceof Inet4Address ? IPV4_AND_UDP_HEADER_BYTES : IPV6_AND_UDP_HEADER_BYTES),
                PacketSocket.MAX_SEND_BYTES);
    }
}
