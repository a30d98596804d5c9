package dev.weft.examples.uds;

import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Setting;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Unix domain sockets. An address is a socket's path, as in {@code uds:///run/app.sock}. */
public final class UdsProvider extends TransportProvider {
    static final String NAME = "uds";
    static final Setting<Path> DIR =
            Setting.of("UDS_DIR", "/tmp", Path::of, "Where endpoints that are not bound make their sockets");

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String version() {
        return "1.0.0";
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(DIR);
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        Path directory = hints.settings().get(DIR);
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            findings.absent(directory + " is not a writable directory", "name one with " + DIR);
            return;
        }
        Device device =
                new Device(NAME, NAME, AddressFormat.NAME, null, Device.Kind.KERNEL_STREAM, Device.Role.LOOPBACK, 0);
        for (EndpointType type : EndpointType.values()) {
            findings.offer(offer(device, type, "FI_PROTO_UDS", /* reachesOtherHosts= */ false, Capability.MSG));
        }
    }

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        return new UdsTransport(reactor);
    }
}
