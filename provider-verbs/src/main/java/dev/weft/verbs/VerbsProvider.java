package dev.weft.verbs;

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
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** InfiniBand, RoCE and iWARP, through the installed libibverbs and librdmacm. */
public final class VerbsProvider extends TransportProvider {
    /** The network interfaces whose addresses rdma_cm may use. */
    public static final Setting<NameFilter> IFACE = Setting.of(
            "VERBS_IFACE",
            "",
            NameFilter::parse,
            "Connect only through these network interfaces (a comma list), or all but those after a leading ^");

    /** For {@link ServiceLoader}. */
    public VerbsProvider() {}

    @Override
    public String name() {
        return "verbs";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(IFACE);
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
        List<Device> addresses = ports.isEmpty() ? List.of() : hostAddresses.get();
        for (Survey.Usable usable : ports) {
            Port port = usable.port();
            Log.of(this).log(System.Logger.Level.DEBUG, () -> port + " has " + usable.limits());
            List<Device> own = addresses.stream()
                    .filter(ip -> port.interfaces().contains(ip.domain()))
                    .toList();
            if (own.isEmpty()) {
                survey.explainNoAddress(port, hints.source() != null || hints.destination() != null);
            }
            for (Device ip : usable.canConnect() ? own : List.<Device>of()) {
                findings.offer(offer(usable.on(ip), EndpointType.RDM, "FI_PROTO_WEFT_RC", true));
            }
        }
    }

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        String name = info.offer().device().domain();
        try {
            Port port = Sysfs.SYSTEM.port(name).orElseThrow(() -> new IOException("it is no longer there"));
            return new RdmTransport(
                    info, reactor, new Context(port, info.offer().device().source(), reactor));
        } catch (IOException e) {
            throw new FabricException("cannot open " + name + ": " + e.getMessage(), e);
        }
    }
}
