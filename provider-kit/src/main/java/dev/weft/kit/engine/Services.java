package dev.weft.kit.engine;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Domain;
import dev.weft.FabricException;
import dev.weft.Info;
import dev.weft.Log;
import dev.weft.Protection;
import dev.weft.Settings;
import dev.weft.kit.link.RawFabric;
import dev.weft.kit.link.Transport;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.match.PostedReceives;
import dev.weft.kit.setup.Surroundings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What all the objects of one domain share. */
final class Services {
    final Info info;
    final String scheme;
    final Protection protection;
    final Log log;
    final EventLoop loop;
    final BufferChecks buffers;
    final Transport transport;
    final @Nullable RawFabric raw;
    final Surroundings.@Nullable NamedTransport localRoute;
    final Operations operations = new Operations();
    final RegionTable regions = new RegionTable();
    final Set<Member> members = new LinkedHashSet<>();
    final Set<Session> sessions = new LinkedHashSet<>();
    private long peersNumbered;

    Services(
            Info info,
            Protection protection,
            Log log,
            EventLoop loop,
            Transport transport,
            Surroundings.@Nullable NamedTransport localRoute) {
        this.info = info;
        this.log = log;
        this.loop = loop;
        buffers = new BufferChecks(loop.progressThread());
        this.transport = transport;
        raw = transport.raw();
        this.protection = protection;
        this.localRoute = protection.tls() == null ? localRoute : null; // A TLS link stays where it is.
        scheme = info.provider().name();
    }

    /** A number that no other peer in the domain has, and that is never {@link PostedReceives#ANY_SOURCE}. */
    long nextPeerNumber() {
        return ++peersNumbered;
    }

    Surroundings surroundings(Settings settings) {
        return new Surroundings(loop, scheme, info.offer().type(), settings, localRoute, protection);
    }

    /** The address under this provider's own name. Call it without the lock, since it may look a host up. */
    Address resolve(Address address) {
        return transport.resolve(checkScheme(address));
    }

    Address checkScheme(Address address) {
        if (!info.provider().names().contains(address.scheme())) {
            throw new IllegalArgumentException(address + " is not an address of provider " + scheme
                    + ": open the endpoint with Hints.to(address), or Hints.provider(\"" + address.scheme() + "\")");
        }
        return new Address(scheme, address.host(), address.port());
    }

    int maxConnectionDataBytes() {
        return raw == null ? Domain.MAX_CONNECTION_DATA_BYTES : raw.maxConnectionDataBytes();
    }

    /** A read-only copy of a user's connection data. */
    ByteBuffer copyConnectionData(ByteBuffer data) {
        if (data.remaining() > maxConnectionDataBytes()) {
            throw new IllegalArgumentException(
                    "connection data is at most " + maxConnectionDataBytes() + " bytes, not " + data.remaining());
        }
        return ByteBuffer.allocate(data.remaining())
                .put(data.duplicate())
                .flip()
                .asReadOnlyBuffer();
    }

    /** Opens a socket. */
    interface Binder<T> {
        @Nullable
        T bind() throws IOException;
    }

    <T> @Nullable T bind(@Nullable Address address, Binder<T> binder) {
        try {
            return binder.bind();
        } catch (IOException e) {
            throw new FabricException(
                    "cannot listen on " + (address == null ? "a " + scheme + " address" : address) + ": "
                            + Reasons.of(e),
                    e);
        }
    }

    /** An object that a user handed in, once it is known to be this domain's and open. */
    <T extends Child> T own(Object given, Class<T> type, String what) {
        if (!type.isInstance(given) || type.cast(given).services() != this) {
            throw new IllegalArgumentException("the " + what + " belongs to another domain");
        }
        T child = type.cast(given);
        child.checkOpen(what);
        return child;
    }

    void checkCapability(Capability capability) {
        if (!info.offer().capabilities().contains(capability)) {
            throw new UnsupportedOperationException(
                    "this " + scheme + " " + info.offer().type() + " endpoint lacks " + capability
                            + ": discover one with Hints.require(Capability." + capability + ")");
        }
    }

    void close(Predicate<Member> chosen) {
        close(members.stream().filter(chosen).toList());
    }

    /** Closes the members, and then throws if any lost data. It may release the lock meanwhile. */
    void close(List<Member> closing) {
        closing.forEach(Member::beginClose);
        closing.forEach(Member::linger);
        List<String> losses = new ArrayList<>();
        for (Member member : closing) {
            losses.addAll(member.finishClose());
            members.remove(member);
        }
        loop.releaseClosedChannels();
        if (!losses.isEmpty()) {
            throw new FabricException("closed, but could not deliver what was sent to " + String.join("; ", losses));
        }
    }
}
