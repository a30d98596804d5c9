package dev.weft.kit.setup;

import dev.weft.Address;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The addresses that a dialler can have meant when it reaches one listener.
 *
 * @param advertised the address that the listener goes by
 * @param bound the address that it is bound to, which may be a wildcard
 * @param forwarded those that a NAT or proxy forwards to it
 * @param sinceNs a reading of {@link System#nanoTime} from after it was bound
 */
public record OwnAddresses(Address advertised, Address bound, List<Address> forwarded, long sinceNs) {
    private static final Set<String> WILDCARDS = Set.of("0.0.0.0", "::");

    boolean contains(Address dialled) throws SocketException {
        if (!dialled.scheme().equals(advertised.scheme())) {
            return false;
        }
        if (Stream.concat(Stream.of(advertised, bound), forwarded.stream())
                .anyMatch(own -> own.port() == dialled.port() && unscoped(own).equals(unscoped(dialled)))) {
            return true;
        }
        if (!WILDCARDS.contains(bound.host()) || dialled.port() != bound.port()) {
            return false;
        }
        InetAddress ip = new Address(dialled.scheme(), unscoped(dialled), dialled.port())
                .toSocketAddress()
                .getAddress();
        boolean ofItsFamily = bound.host().contains(":") || ip instanceof Inet4Address;
        return ofItsFamily && (ip.isLoopbackAddress() || NetworkInterface.getByInetAddress(ip) != null);
    }

    /** The scope of a link-local address is an interface's number on the host that wrote it. */
    private static String unscoped(Address address) {
        return address.host().contains(":") ? address.host().split("%", 2)[0] : address.host();
    }
}
