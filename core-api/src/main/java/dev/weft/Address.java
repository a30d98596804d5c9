package dev.weft;

import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of an endpoint, such as {@code sockets://node7:7400}, {@code sockets://[::1]:7400} or {@code shm://cache}.
 * The text of {@link #toString()} is stable: every later release parses it.
 *
 * @param scheme the name of the provider, or one of its aliases, in lower case
 * @param host a host name, an IP address without brackets, or the provider's own name for an endpoint
 * @param port 0 to 65535, or {@link #NO_PORT}; binding to 0 picks a free port
 */
public record Address(String scheme, String host, int port) {
    /** The port of an address that has none. */
    public static final int NO_PORT = -1;

    static final Pattern SCHEME = Pattern.compile("[a-z][a-z0-9_+.-]*");
    private static final Pattern HOST = Pattern.compile("[^\\p{javaWhitespace}\\p{Cntrl}\\[\\]]{1,255}");
    private static final Pattern TEXT =
            Pattern.compile("([^:/]+)://(?:\\[([^\\]]+)\\]|([^:\\[\\]]+?))(?::([0-9]{1,9}))?/?");

    /** Checks the parts, and puts the scheme in lower case. */
    public Address {
        scheme = scheme.toLowerCase(Locale.ROOT);
        if (!SCHEME.matcher(scheme).matches()) {
            throw new IllegalArgumentException("'" + scheme + "' is not a provider's name");
        }
        if (!HOST.matcher(host).matches() || host.endsWith("/")) {
            throw new IllegalArgumentException("'" + host + "' is not a host or an endpoint's name");
        }
        if (port < NO_PORT || port > 65535) {
            throw new IllegalArgumentException("port " + port + " is outside 0 to 65535");
        }
    }

    /**
     * Reads {@code provider://host[:port]}. No name is looked up.
     *
     * @throws IllegalArgumentException if the text has another form
     */
    public static Address parse(String text) {
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not an address: write provider://host:port, "
                    + "as in sockets://node7:7400, sockets://[::1]:7400 or shm://name");
        }
        String host = parts.group(2) != null ? parts.group(2) : parts.group(3);
        return new Address(parts.group(1), host, parts.group(4) == null ? NO_PORT : Integer.parseInt(parts.group(4)));
    }

    /** The address of a socket under the given provider. A resolved socket address gives its IP address. */
    public static Address of(String scheme, InetSocketAddress socket) {
        String host = socket.isUnresolved() ? socket.getHostString() : SocketAddresses.text(socket.getAddress());
        return new Address(scheme, host, socket.getPort());
    }

    /**
     * Reads a Linux {@code sockaddr_in} or {@code sockaddr_in6}: what {@code fi_getname} gives a C program.
     *
     * @throws IllegalArgumentException if the bytes are neither
     */
    public static Address fromSocketAddressBytes(String scheme, byte[] bytes) {
        return of(scheme, SocketAddresses.decode(bytes));
    }

    /** This address as the Linux {@code sockaddr_in} or {@code sockaddr_in6} that {@code fi_av_insert} takes. */
    public byte[] toSocketAddressBytes() {
        return SocketAddresses.encode(toSocketAddress());
    }

    /**
     * Looks the host up, and takes its first IP address to which this host has a route. An address without a port gives
     * port 0.
     *
     * @throws FabricException if the host is unknown
     */
    public InetSocketAddress toSocketAddress() {
        try {
            return new InetSocketAddress(SocketAddresses.lookUp(host), Math.max(port, 0));
        } catch (UnknownHostException e) {
            throw new FabricException("cannot resolve the host of " + this, e);
        }
    }

    @Override
    public String toString() {
        return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + (port == NO_PORT ? "" : ":" + port);
    }
}
