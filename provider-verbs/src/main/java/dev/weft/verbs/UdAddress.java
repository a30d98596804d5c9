package dev.weft.verbs;

import dev.weft.Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a datagram queue pair is: {@code verbs://qp17@10.0.0.1} on RoCE, and {@code verbs://qp17@lid5} on InfiniBand.
 *
 * @param qpNumber the queue pair's number
 * @param gid its port's RoCE address, or null on InfiniBand
 * @param lid its port's InfiniBand address
 */
record UdAddress(int qpNumber, @Nullable InetAddress gid, int lid) {
    private static final Pattern HOST = Pattern.compile(
            "qp([0-9]{1,8})@(?:lid([0-9]{1,5})|([0-9]{1,3}(?:\\.[0-9]{1,3}){3}|[0-9a-fA-F]*:[0-9a-fA-F:.]+))");

    static boolean isOne(@Nullable Address address) {
        return address != null && address.host().contains("@");
    }

    static UdAddress parse(Address address) {
        Matcher parts = HOST.matcher(address.host());
        if (parts.matches() && address.port() == Address.NO_PORT) {
            int number = Integer.parseInt(parts.group(1));
            int lid = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
            InetAddress gid = parts.group(3) == null ? null : new InetSocketAddress(parts.group(3), 0).getAddress();
            if (number < 1 << 24 && lid < 1 << 16 && (gid != null || lid != 0)) {
                return new UdAddress(number, gid, lid);
            }
        }
        throw new IllegalArgumentException(address + " is not the address of a verbs DGRAM endpoint: those come from"
                + " Endpoint.address(), as in verbs://qp17@10.0.0.1 or verbs://qp17@lid5");
    }

    Address toAddress(String scheme) {
        String port = gid == null
                ? "lid" + lid
                : Address.of(scheme, new InetSocketAddress(gid, 0)).host();
        return new Address(scheme, "qp" + qpNumber + "@" + port, Address.NO_PORT);
    }
}
