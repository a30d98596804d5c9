package dev.weft.kit.tls;

import dev.weft.Address;
import dev.weft.FabricException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The hosts that a certificate vouches for: its subject alternative names. The JDK checks a name only during a
 * handshake, and only if the trust manager cares to. An RDM peer may be given its name long after it dialled in.
 *
 * @param hosts its DNS names, of which the first label may be {@code *}
 * @param ips its IP addresses
 */
public record CertifiedNames(List<String> hosts, List<String> ips) {
    private static final Integer DNS_NAME = 2;
    private static final Integer IP_ADDRESS = 7;
    private static final Pattern IP_LITERAL = Pattern.compile("[0-9.]+|.*:.*");

    static CertifiedNames of(X509Certificate certificate) {
        try {
            Collection<List<?>> names = Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
            return new CertifiedNames(ofType(names, DNS_NAME), ofType(names, IP_ADDRESS));
        } catch (CertificateParsingException e) {
            throw new FabricException("the names in the peer's certificate cannot be read: " + e.getMessage(), e);
        }
    }

    private static List<String> ofType(Collection<List<?>> names, Integer type) {
        return names.stream()
                .filter(name -> type.equals(name.getFirst()))
                .map(name -> String.valueOf(name.get(1)))
                .toList();
    }

    /** Why the certificate's holder is not each of these hosts; empty if it is. */
    public Optional<String> objectionTo(Collection<String> expected) {
        return expected.stream()
                .filter(host -> !vouchesFor(host))
                .findFirst()
                .map(host -> "the certificate is not for " + host + ": its subject alternative names are "
                        + Stream.concat(hosts.stream(), ips.stream()).toList());
    }

    private boolean vouchesFor(String host) {
        if (IP_LITERAL.matcher(host).matches()) {
            return ips.stream().anyMatch(ip -> isSameIp(ip, host));
        }
        String name = host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        // As in browsers, a wildcard stands for one label, and needs two after it.
        String wildcard = name.replaceFirst("^[^.]+(?=\\.[^.]+\\.)", "*");
        return hosts.stream().map(each -> each.toLowerCase(Locale.ROOT)).anyMatch(List.of(name, wildcard)::contains);
    }

    // An entry with a mask is no address, and would be looked up as a name.
    private static boolean isSameIp(String certified, String host) {
        return !certified.contains("/")
                && new Address("ip", certified, 0)
                        .toSocketAddress()
                        .equals(new Address("ip", host, 0).toSocketAddress());
    }
}
