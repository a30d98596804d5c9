package dev.weft.shm;

import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Setting;
import dev.weft.Settings;
import dev.weft.kit.TransportProvider;
import dev.weft.kit.link.LocalRoute;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** Shared memory between one user's processes on one Linux host. Its addresses are {@code shm://name}. */
public final class ShmProvider extends TransportProvider implements LocalRoute {
    /** The file system in memory that holds the provider's files. */
    public static final Setting<Path> DIR = Setting.of(
            "SHM_DIR",
            "/dev/shm",
            Path::of,
            "The memory file system in which the user's private directory of rings, regions and sockets is made");

    /** For {@link ServiceLoader}. */
    public ShmProvider() {}

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public List<String> names() {
        return List.of(name());
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(DIR);
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        Path parent = hints.settings().get(DIR);
        if (!System.getProperty("os.name", "").equals("Linux")) {
            findings.absent("it needs Linux", "use sockets");
        } else if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
            findings.absent(
                    parent + " is not a directory that this user can write to",
                    "mount a tmpfs there, or name one with " + DIR);
        } else {
            Device device = new Device(
                    name(), name(), AddressFormat.NAME, null, Device.Kind.SHARED_MEMORY, Device.Role.LOOPBACK, 0);
            for (EndpointType type : List.of(EndpointType.RDM, EndpointType.MSG)) {
                findings.offer(
                        offer(device, type, "FI_PROTO_SHM", false, Capability.MSG, Capability.RMA, Capability.ATOMIC));
            }
        }
    }

    @Override
    protected Transport openTransport(Info info, Reactor reactor) {
        return openLocalTransport(info.hints().settings(), reactor);
    }

    @Override
    public Transport openLocalTransport(Settings settings, Reactor reactor) {
        return new ShmTransport(name(), new ShmDirectory(settings.get(DIR)), reactor);
    }
}
