package dev.weft.cli.info;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Discovery;
import dev.weft.Fabric;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Offer;
import dev.weft.Provider;
import dev.weft.cli.ToolException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source and destination of a query. Hints take addresses, whose scheme chooses one provider. A bare host chooses
 * none, so each provider is given it under its own scheme.
 *
 * @param source a host or an address, or null
 * @param destination a host or an address, or null
 * @param port the port of the destination, or else of the source; or {@link Address#NO_PORT}
 */
record Ends(@Nullable String source, @Nullable String destination, int port) {
    Ends {
        if (source == null && destination == null && port != Address.NO_PORT) {
            destination = "localhost";
        }
    }

    @Nullable
    Address source(Provider provider) {
        return address(source, provider.name(), destination == null ? port : Address.NO_PORT);
    }

    @Nullable
    Address destination(Provider provider) {
        return address(destination, provider.name(), port);
    }

    /** Discovers between these ends; {@code installed} discovers among all that is installed. */
    Discovery discover(Hints given, Function<Hints, Discovery> installed) {
        Hints hints = given;
        if (source != null && isAddress(source)) {
            hints = hints.bind(address(source, destination == null ? port : Address.NO_PORT));
        }
        if (destination != null && isAddress(destination)) {
            hints = hints.to(address(destination, port));
        }
        List<String> hosts = Stream.concat(Stream.ofNullable(source), Stream.ofNullable(destination))
                .filter(end -> !isAddress(end))
                .toList();
        if (hosts.isEmpty()) {
            return installed.apply(hints);
        }
        List<String> others = hosts.stream().filter(host -> !isThisHost(host)).toList();
        Discovery unaimed = installed.apply(hints);
        Discovery aimed = Fabrics.discover(
                hints,
                unaimed.providers().stream()
                        .map(provider -> new Aimed(provider, this, others))
                        .toList());
        List<String> loaded = unaimed.providers().stream().map(Provider::name).toList();
        return new Discovery(
                aimed.infos(),
                Stream.concat(
                                aimed.rejections().stream(),
                                unaimed.rejections().stream()
                                        .filter(rejection -> !loaded.contains(rejection.provider())))
                        .distinct()
                        .toList(),
                unaimed.providers());
    }

    private static boolean isAddress(String end) {
        return end.contains("://");
    }

    private static @Nullable Address address(@Nullable String end, String scheme, int port) {
        return end == null ? null : isAddress(end) ? address(end, port) : new Address(scheme, unbracketed(end), port);
    }

    private static Address address(String text, int port) {
        Address given = Address.parse(text);
        return port == Address.NO_PORT ? given : new Address(given.scheme(), given.host(), port);
    }

    private static String unbracketed(String host) {
        return host.replaceFirst("^\\[(.*)]$", "$1");
    }

    private static boolean isThisHost(String host) {
        try {
            InetAddress ip = InetAddress.getByName(host);
            return ip.isLoopbackAddress() || ip.isAnyLocalAddress() || NetworkInterface.getByInetAddress(ip) != null;
        } catch (IOException e) {
            throw new ToolException(
                    ToolException.NO_MATCH,
                    "cannot resolve the host " + e.getMessage()
                            + "\nGive a host, with any port after -P, or an address such as shm://name.");
        }
    }

    /** A provider that is asked about the ends. */
    private record Aimed(Provider provider, Ends ends, List<String> otherHosts) implements Provider {
        @Override
        public int spiVersion() {
            return provider.spiVersion();
        }

        @Override
        public String name() {
            return provider.name();
        }

        @Override
        public List<String> names() {
            return provider.names();
        }

        @Override
        public String version() {
            return provider.version();
        }

        @Override
        public void discover(Hints hints, Findings findings) {
            Address from = ends.source(provider);
            Address to = ends.destination(provider);
            Hints bound = from == null ? hints : hints.bind(from);
            provider.discover(to == null ? bound : bound.to(to), new Findings() {
                @Override
                public void offer(Offer offer) {
                    // Such a provider takes any host for an endpoint's name.
                    if (!otherHosts.isEmpty()
                            && offer.device().addressFormat() == AddressFormat.NAME
                            && !offer.capabilities().contains(Capability.REMOTE_COMM)) {
                        absent(otherHosts.getFirst() + " is another host", "use a provider that has FI_REMOTE_COMM");
                    } else {
                        findings.offer(offer);
                    }
                }

                @Override
                public void absent(String reason, String remedy) {
                    findings.absent(reason, remedy);
                }
            });
        }

        @Override
        public Fabric open(Info info) {
            return provider.open(info);
        }
    }
}
