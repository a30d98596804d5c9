package dev.weft.cli;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Device;
import dev.weft.Discovery;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Predicate;

/** Chooses the offer on which to meet another process. */
public final class Offers {
    private Offers() {}

    /**
     * The offers that meet the hints, from the best.
     *
     * @throws ToolException if there is none; the message gives every reason
     */
    public static List<Info> matching(Hints hints) {
        Discovery discovery = Fabrics.discover(hints);
        if (discovery.infos().isEmpty()) {
            throw new ToolException(
                    ToolException.NO_MATCH, "no provider can do this\n" + Explanation.of(discovery, hints));
        }
        return discovery.infos();
    }

    /** The best offer on the interface that has this address, which the peer is known to reach; or else the best. */
    public static Info nearest(List<Info> infos, InetAddress local) {
        return infos.stream().filter(on(local)).findFirst().orElse(infos.getFirst());
    }

    private static Predicate<Info> on(InetAddress local) {
        return info -> {
            Device device = info.offer().device();
            Address source = device.source();
            if (source == null || device.addressFormat() == AddressFormat.NAME) {
                return false;
            }
            InetAddress own = source.toSocketAddress().getAddress();
            // Loopback answers to all of 127/8.
            return own.equals(local)
                    || (own.isLoopbackAddress() && local.isLoopbackAddress() && own.getClass() == local.getClass());
        };
    }
}
