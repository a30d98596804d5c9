package dev.weft.udp;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.udp.socket.PacketSocket;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;

/**
 * The one socket of an endpoint.
 *
 * @param channel owns the descriptor
 * @param socket moves the datagrams
 * @param nic the device's interface
 * @param bound where it is bound, which may be a wildcard
 * @param address the address to give to peers
 * @param settings the endpoint's settings
 */
record Binding(
        DatagramChannel channel,
        PacketSocket socket,
        Nic nic,
        InetSocketAddress bound,
        Address address,
        Settings settings) {}
