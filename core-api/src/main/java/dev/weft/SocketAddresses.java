package dev.weft;

import java.net.DatagramSocket;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.Pattern;

/** The look-up and the text of IP addresses, and the bytes of Linux's socket addresses. */
final class SocketAddresses {
    private static final short AF_INET = 2;
    private static final short AF_INET6 = 10;
    private static final int IN_BYTES = 16;
    private static final int IN6_BYTES = 28;
    private static final int DISCARD_PORT = 9;
    private static final Pattern ZERO_GROUPS = Pattern.compile("(?:^|:)0(?::0)+(?::|$)");

    private SocketAddresses() {}

    /** One text for each address: RFC 5952's short form, with a scope only where it tells addresses apart. */
    static String text(InetAddress ip) {
        if (!(ip instanceof Inet6Address v6)) {
            return ip.getHostAddress();
        }
        String full = v6.getHostAddress().split("%", 2)[0];
        String shortest = ZERO_GROUPS
                .matcher(full)
                .results()
                .max(Comparator.comparingInt(run -> run.group().replace(":", "").length()))
                .map(run -> full.substring(0, run.start()) + "::" + full.substring(run.end()))
                .orElse(full);
        return v6.isLinkLocalAddress() && v6.getScopeId() != 0 ? shortest + "%" + v6.getScopeId() : shortest;
    }

    /** Java lists a name's IPv4 addresses first, even on a host that can reach only IPv6. */
    static InetAddress lookUp(String host) throws UnknownHostException {
        InetAddress[] all = InetAddress.getAllByName(host);
        return all.length == 1
                ? all[0]
                : Arrays.stream(all)
                        .filter(SocketAddresses::hasRoute)
                        .findFirst()
                        .orElse(all[0]);
    }

    // Connecting a datagram socket sends nothing.
    private static boolean hasRoute(InetAddress target) {
        try (DatagramSocket probe = new DatagramSocket()) {
            probe.connect(new InetSocketAddress(target, DISCARD_PORT));
            return true;
        } catch (SocketException | UnsupportedOperationException | IllegalArgumentException noRoute) {
            return false;
        }
    }

    static byte[] encode(InetSocketAddress socket) {
        byte[] ip = socket.getAddress().getAddress();
        boolean v4 = ip.length == 4;
        ByteBuffer out = ByteBuffer.allocate(v4 ? IN_BYTES : IN6_BYTES).order(ByteOrder.nativeOrder());
        out.putShort(0, v4 ? AF_INET : AF_INET6).put(v4 ? 4 : 8, ip);
        if (socket.getAddress() instanceof Inet6Address v6) {
            out.putInt(24, v6.getScopeId());
        }
        return out.order(ByteOrder.BIG_ENDIAN)
                .putShort(2, (short) socket.getPort())
                .array();
    }

    static InetSocketAddress decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        boolean v4 = bytes.length >= IN_BYTES && in.getShort(0) == AF_INET;
        if (!v4 && !(bytes.length >= IN6_BYTES && in.getShort(0) == AF_INET6)) {
            throw new IllegalArgumentException(bytes.length + " bytes that are neither a sockaddr_in (family 2, "
                    + "16 bytes) nor a sockaddr_in6 (family 10, 28 bytes)");
        }
        int scope = v4 ? 0 : in.getInt(24);
        int port = in.order(ByteOrder.BIG_ENDIAN).getChar(2);
        byte[] ip = v4 ? Arrays.copyOfRange(bytes, 4, 8) : Arrays.copyOfRange(bytes, 8, 24);
        try {
            return new InetSocketAddress(
                    scope == 0 ? InetAddress.getByAddress(ip) : Inet6Address.getByAddress(null, ip, scope), port);
        } catch (UnknownHostException e) {
            throw new AssertionError("4 and 16 bytes are legal lengths", e);
        }
    }
}
