package dev.weft.kit;

import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.EndpointType;
import dev.weft.Fabric;
import dev.weft.Info;
import dev.weft.Offer;
import dev.weft.Provider;
import dev.weft.kit.engine.EngineFabric;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.kit.wire.Codec;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * A provider whose endpoints are the kit's engine over a {@link Transport}. A subclass reports its devices with {@link
 * #offer} and opens its transport; matching, flow control, RMA, atomics, timeouts and progress come from the engine.
 */
public abstract class TransportProvider implements Provider {
    private static final Set<Capability> EVERY_TYPE = EnumSet.of(
            Capability.MSG,
            Capability.SEND,
            Capability.RECV,
            Capability.MULTI_RECV,
            Capability.REMOTE_CQ_DATA,
            Capability.MORE,
            Capability.TRIGGER,
            Capability.SOURCE,
            Capability.SOURCE_ERR,
            Capability.DIRECTED_RECV,
            Capability.LOCAL_COMM);
    private static final Set<Capability> RELIABLE_TYPES = EnumSet.of(
            Capability.TAGGED,
            Capability.PEEK,
            Capability.RMA,
            Capability.ATOMIC,
            Capability.READ,
            Capability.WRITE,
            Capability.REMOTE_READ,
            Capability.REMOTE_WRITE,
            Capability.RMA_EVENT,
            Capability.FENCE,
            Capability.SHARED_KEY,
            Capability.TLS);

    /** For subclasses. */
    protected TransportProvider() {}

    /** Opens the transport of one domain, on the device of the offer. */
    protected abstract Transport openTransport(Info info, Reactor reactor);

    /**
     * An offer with all that the engine gives this endpoint type.
     *
     * @param protocol the name of the wire protocol, for {@code fi_info}
     * @param reachesOtherHosts whether peers may be on other hosts
     * @param nativeCapabilities what the fabric does itself, which counts in the ranking
     */
    protected static Offer offer(
            Device device,
            EndpointType type,
            String protocol,
            boolean reachesOtherHosts,
            Capability... nativeCapabilities) {
        Set<Capability> capabilities = EnumSet.copyOf(EVERY_TYPE);
        if (type != EndpointType.DGRAM) {
            capabilities.addAll(RELIABLE_TYPES);
        }
        if (reachesOtherHosts) {
            capabilities.add(Capability.REMOTE_COMM);
        }
        if (reachesOtherHosts && device.addressFormat() == AddressFormat.NAME) {
            capabilities.remove(Capability.TLS); // Its addresses name no host that a certificate could be for.
        }
        int maxMessageBytes = type == EndpointType.DGRAM ? Codec.EAGER_BYTES : Integer.MAX_VALUE;
        return new Offer(
                device, type, protocol, capabilities, Set.of(nativeCapabilities), maxMessageBytes, Codec.SMALL_BYTES);
    }

    /** The offer of DGRAM endpoints on a transport that {@link Transport#openDatagramPort opens datagram ports}. */
    protected static Offer datagramOffer(
            Device device, String protocol, int maxMessageBytes, Capability... furtherCapabilities) {
        Set<Capability> capabilities = EnumSet.copyOf(EVERY_TYPE);
        capabilities.removeAll(Set.of(Capability.REMOTE_CQ_DATA, Capability.MORE));
        Collections.addAll(capabilities, furtherCapabilities);
        return new Offer(
                device,
                EndpointType.DGRAM,
                protocol,
                capabilities,
                Set.of(Capability.MSG),
                maxMessageBytes,
                Math.min(maxMessageBytes, Codec.SMALL_BYTES));
    }

    @Override
    public final Fabric open(Info info) {
        return new EngineFabric(info, reactor -> openTransport(info, reactor));
    }

    @Override
    public String toString() {
        return name();
    }
}
