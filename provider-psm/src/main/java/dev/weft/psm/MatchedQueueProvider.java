package dev.weft.psm;

import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Offer;
import dev.weft.Setting;
import dev.weft.Settings;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.psm.library.Generation;
import dev.weft.psm.library.PsmLibrary;
import dev.weft.psm.library.Setup;
import dev.weft.psm.link.PsmTransport;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** All that the two providers have in common. */
abstract class MatchedQueueProvider extends TransportProvider {
    private static final String LOCAL = "local";

    private final PsmSettings declared;
    private final Generation generation;
    private final Adapters adapters;

    MatchedQueueProvider(PsmSettings declared, Adapters adapters) {
        this.declared = declared;
        this.adapters = adapters;
        generation = declared.generation();
    }

    @Override
    public String name() {
        return generation.scheme();
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(declared.devices(), declared.jobKey(), declared.library());
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        if (!"Linux".equals(System.getProperty("os.name")) || !"amd64".equals(System.getProperty("os.arch"))) {
            findings.absent("it needs Linux on x86-64", "use another provider");
            return;
        }
        boolean onAdapter = declared.deviceList(hints.settings()).adapter();
        List<Device> devices = onAdapter ? usablePorts(findings) : List.of(localDevice());
        if (!devices.isEmpty() && hasLibrary(hints.settings().get(declared.library()), findings)) {
            devices.forEach(device -> findings.offer(offerOn(device, onAdapter)));
        }
    }

    private Offer offerOn(Device device, boolean onAdapter) {
        Offer all = offer(device, EndpointType.RDM, "FI_PROTO_WEFT_" + generation, onAdapter, Capability.MSG);
        Set<Capability> capabilities = EnumSet.copyOf(all.capabilities());
        if (onAdapter) {
            capabilities.remove(
                    Capability.TLS); // No certificate can name a process whose address is drawn at its start.
        }
        return new Offer(
                device,
                all.type(),
                all.protocol(),
                capabilities,
                all.nativeCapabilities(),
                all.maxMessageBytes(),
                all.maxInjectBytes());
    }

    private List<Device> usablePorts(Findings findings) {
        List<String> names = adapters.names();
        if (names.isEmpty()) {
            findings.absent(
                    "there is no " + adapters.family.title + " adapter",
                    "if one is fitted, load the " + adapters.family.driver + " module; to try the library without, set "
                            + generation.devicesVariable() + "="
                            + (generation == Generation.PSM2 ? "self,shm" : "self"));
        }
        return names.stream()
                .flatMap(name -> adapters.ports(name, findings).stream())
                .toList();
    }

    /** The library's local devices are a second way to what the {@code shm} provider does. */
    private Device localDevice() {
        return new Device(
                name(), LOCAL, AddressFormat.NAME, null, Device.Kind.SECOND_INTERFACE, Device.Role.LOOPBACK, 0);
    }

    private boolean hasLibrary(String file, Findings findings) {
        try {
            if (!PsmLibrary.load(generation, file).isCompatibilityWrapper()) {
                return true;
            }
            findings.absent(
                    file + " is libpsm2's compatibility wrapper, which drives only Omni-Path adapters",
                    "use psm2 for those; for TrueScale remove libpsm2-2-compat, or name the real library with "
                            + declared.library());
        } catch (LinkageError | IllegalCallerException e) {
            findings.absent(
                    file + " cannot be loaded: "
                            + String.valueOf(e.getMessage()).lines().limit(2).collect(Collectors.joining(" ")),
                    "install " + adapters.family.packages + ", or name the file with " + declared.library());
        }
        return false;
    }

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        Settings settings = info.hints().settings();
        Device device = info.offer().device();
        Setup setup = new Setup(
                generation,
                settings.get(declared.library()),
                declared.key(settings),
                declared.deviceList(settings).shm(),
                device.domain().equals(LOCAL) ? null : Adapters.portOf(device));
        return new PsmTransport(setup, reactor);
    }
}
