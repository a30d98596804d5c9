package dev.weft.verbs;

import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Log;
import dev.weft.NameFilter;
import dev.weft.Offer;
import dev.weft.Setting;
import dev.weft.kit.IpDevices;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;

/** InfiniBand, RoCE and iWARP, through the installed libibverbs and librdmacm. */
public final class VerbsProvider extends TransportProvider {
    /** The network interfaces whose addresses rdma_cm may use. */
    public static final Setting<NameFilter> IFACE = Setting.of(
            "VERBS_IFACE",
            "",
            NameFilter::parse,
            "Connect only through these network interfaces (a comma list), or all but those after a leading ^");

    /** The depth of the device's queues for a MSG or DGRAM endpoint. */
    public static final Setting<Integer> QUEUE_DEPTH = Setting.ofSize(
            "VERBS_QUEUE_DEPTH",
            "256",
            2,
            1 << 16,
            "Sends, and receives, that the device holds for a MSG or DGRAM endpoint; its own limits apply too");

    private static final int INJECT_BYTES = 256;
    private static final Set<Capability> ON_A_QUEUE_PAIR = Set.of(
            Capability.MSG,
            Capability.SEND,
            Capability.RECV,
            Capability.RMA,
            Capability.READ,
            Capability.WRITE,
            Capability.REMOTE_READ,
            Capability.REMOTE_WRITE,
            Capability.MORE,
            Capability.LOCAL_COMM,
            Capability.REMOTE_COMM);

    /** For {@link ServiceLoader}. */
    public VerbsProvider() {}

    @Override
    public String name() {
        return "verbs";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(IFACE, QUEUE_DEPTH);
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        Survey survey = new Survey(
                Sysfs.SYSTEM, new Devices(), file -> Files.isReadable(file) && Files.isWritable(file), findings);
        discover(survey, () -> addresses(hints), hints, findings);
    }

    // A port's lack of an address is explained with the port.
    private List<Device> addresses(Hints hints) {
        return IpDevices.find(name(), Device.Kind.NATIVE_FABRIC, IFACE, hints, new Findings() {
            @Override
            public void offer(Offer offer) {}

            @Override
            public void absent(String reason, String remedy) {}
        });
    }

    void discover(Survey survey, Supplier<List<Device>> hostAddresses, Hints hints, Findings findings) {
        List<Survey.Usable> ports = survey.usablePorts();
        boolean toDatagrams = UdAddress.isOne(hints.destination());
        List<Device> addresses = ports.isEmpty() || toDatagrams ? List.of() : hostAddresses.get();
        for (Survey.Usable usable : ports) {
            Port port = usable.port();
            Log.of(this).log(System.Logger.Level.DEBUG, () -> port + " has " + usable.limits());
            List<Device> own = addresses.stream()
                    .filter(ip -> port.interfaces().contains(ip.domain()))
                    .toList();
            if (own.isEmpty() && !toDatagrams) {
                survey.explainNoAddress(port, hints.source() != null || hints.destination() != null);
            }
            boolean hasSharedQueues = usable.limits().sharedQueueDepth() > 0;
            if (!hasSharedQueues) {
                findings.absent(
                        port.name() + " has no shared receive queues, which RDM endpoints need",
                        "use MSG endpoints on it, or RDM endpoints of another provider");
            }
            for (Device ip : usable.canConnect() ? own : List.<Device>of()) {
                if (hasSharedQueues) {
                    findings.offer(offer(usable.on(ip), EndpointType.RDM, "FI_PROTO_WEFT_RC", true));
                }
                findings.offer(rawOffer(usable, ip));
            }
            boolean hasDatagrams =
                    port.layer() == Port.Layer.INFINIBAND || !port.gids().isEmpty();
            if (hasDatagrams
                    && (toDatagrams || hints.destination() == null)
                    && (hints.source() == null || !own.isEmpty())) {
                Device device = usable.device("", AddressFormat.NAME, null, Device.Role.ORDINARY);
                findings.offer(
                        datagramOffer(device, "FI_PROTO_IB_UD", usable.limits().mtuBytes(), Capability.REMOTE_COMM));
            }
        }
    }

    private static Offer rawOffer(Survey.Usable usable, Device ip) {
        Set<Capability> done = EnumSet.copyOf(ON_A_QUEUE_PAIR);
        if (usable.limits().hasAtomics()) {
            done.add(Capability.ATOMIC);
        }
        Set<Capability> all =
                EnumSet.of(Capability.FENCE, Capability.TRIGGER, Capability.SOURCE, Capability.DIRECTED_RECV);
        all.addAll(done);
        String protocol = usable.port().isIwarp() ? "FI_PROTO_IWARP" : "FI_PROTO_RDMA_CM_IB_RC";
        return new Offer(
                usable.on(ip),
                EndpointType.MSG,
                protocol,
                all,
                done,
                usable.limits().messageBytes(),
                INJECT_BYTES);
    }

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        String name = info.offer().device().domain();
        try {
            Port port = Sysfs.SYSTEM.port(name).orElseThrow(() -> new IOException("it is no longer there"));
            Context context = new Context(port, info.offer().device().source(), reactor);
            try {
                return switch (info.offer().type()) {
                    case RDM -> new RdmTransport(info, reactor, context);
                    case MSG -> new MsgTransport(info, reactor, context);
                    case DGRAM -> new UdTransport(info, reactor, context);
                };
            } catch (IOException | RuntimeException e) {
                context.close();
                throw e;
            }
        } catch (IOException e) {
            throw new FabricException("cannot open " + name + ": " + e.getMessage(), e);
        }
    }
}
