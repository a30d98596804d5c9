package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Device;
import dev.weft.Provider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One discovery: which ports are usable, and for each thing in the way, its remedy. */
final class Survey {
    /** What an endpoint's own buffers need at the least. */
    static final long MIN_LOCKABLE_BYTES = 64 << 10;

    /** The drivers of cards that were built for PSM. */
    private static final Set<String> PSM_DRIVERS = Set.of("ib_qib", "hfi1");

    /** What only native code can tell. */
    interface Libraries {
        /** Throws {@link UnsatisfiedLinkError} if it cannot. */
        void load(String library);

        boolean hasDriver(String device) throws IOException;

        Limits limits(Port port) throws IOException;
    }

    /**
     * A port that works.
     *
     * @param kind its class in the ranking
     * @param canConnect whether rdma_cm works too
     */
    record Usable(Port port, Limits limits, Device.Kind kind, boolean canConnect) {
        Device on(Device ip) {
            return device(ip.fabric(), ip.addressFormat(), ip.source(), ip.role());
        }

        Device device(String network, AddressFormat format, @Nullable Address source, Device.Role role) {
            return new Device(
                    (port.layer().label + " " + network).strip(),
                    port.name(),
                    format,
                    source,
                    kind,
                    role,
                    port.speedMbps());
        }
    }

    private final Sysfs sysfs;
    private final Libraries libraries;
    private final Predicate<Path> mayUse;
    private final Provider.Findings findings;

    /** {@code mayUse} says whether this user may read and write a device file. */
    Survey(Sysfs sysfs, Libraries libraries, Predicate<Path> mayUse, Provider.Findings findings) {
        this.sysfs = sysfs;
        this.libraries = libraries;
        this.mayUse = mayUse;
        this.findings = findings;
    }

    List<Usable> usablePorts() {
        List<String> devices = sysfs.devices();
        if (devices.isEmpty()) {
            findings.absent(
                    "no RDMA device: /sys/class/infiniband lists none",
                    "if the host has one, load its kernel driver; to try verbs without one: rdma link add rxe0 type"
                            + " rxe netdev eth0");
            return List.of();
        }
        String names = String.join(", ", devices);
        if (!loads(Ibv.LIBRARY, names + " cannot be used", "libibverbs1 (Debian) or libibverbs (Red Hat)")) {
            return List.of();
        }
        long lockable = sysfs.lockableBytes();
        if (lockable < MIN_LOCKABLE_BYTES) {
            findings.absent(
                    "the locked-memory limit of " + lockable + " bytes is too low for " + names + ": an endpoint needs "
                            + MIN_LOCKABLE_BYTES,
                    "raise it: ulimit -l, memlock in /etc/security/limits.conf, or LimitMEMLOCK in a systemd unit");
            return List.of();
        }
        String unconnected = "MSG and RDM endpoints cannot use " + names;
        boolean canConnect = loads(Cma.LIBRARY, unconnected, "librdmacm1 (Debian) or librdmacm (Red Hat)")
                && opens(sysfs.deviceFile("rdma_cm"), unconnected, "rdma_ucm");
        List<Usable> usable = new ArrayList<>();
        for (String device : devices) {
            try {
                addPorts(device, canConnect, usable);
            } catch (IOException e) {
                findings.absent(device + " does not answer: " + e.getMessage(), "see what ibv_devinfo and dmesg say");
            }
        }
        return List.copyOf(usable);
    }

    private void addPorts(String device, boolean canConnect, List<Usable> usable) throws IOException {
        Optional<Path> node = sysfs.node(device);
        if (node.isEmpty()) {
            findings.absent(device + " has no interface for programs", "load the kernel's: modprobe ib_uverbs");
            return;
        }
        if (!opens(node.get(), device + " cannot be used", "ib_uverbs")) {
            return;
        }
        String driver = sysfs.driver(device);
        if (!libraries.hasDriver(device)) {
            findings.absent(
                    "libibverbs has no user-space driver for " + device + (driver.isEmpty() ? "" : " (" + driver + ")"),
                    "install ibverbs-providers (Debian), or the card vendor's library; /etc/libibverbs.d lists those"
                            + " that are installed");
            return;
        }
        Device.Kind kind = sysfs.isEmulated(device)
                ? Device.Kind.EMULATED_RDMA
                : PSM_DRIVERS.contains(driver) ? Device.Kind.SECOND_INTERFACE : Device.Kind.NATIVE_FABRIC;
        for (Port port : sysfs.ports(device)) {
            if (port.state().equals("ACTIVE")) {
                usable.add(new Usable(port, libraries.limits(port), kind, canConnect));
            } else {
                findings.absent("port " + port.number() + " of " + device + " is " + port.state(), revive(port));
            }
        }
    }

    private static String revive(Port port) {
        if (port.layer() != Port.Layer.INFINIBAND) {
            return "check the cable, and bring its interface up: ip link set " + interfaceOf(port) + " up";
        }
        return port.state().equals("DOWN")
                ? "check the cable and the switch"
                : "it has a link but no subnet manager: start one, such as opensm, on the fabric";
    }

    private static String interfaceOf(Port port) {
        return port.interfaces().isEmpty() ? "INTERFACE" : port.interfaces().getFirst();
    }

    /** Explains a port that has no IP address, or none that suits the hints. */
    void explainNoAddress(Port port, boolean narrowed) {
        boolean needsIpoib =
                port.layer() == Port.Layer.INFINIBAND && port.interfaces().isEmpty();
        findings.absent(
                port.name() + " has no IP address" + (narrowed ? " that suits the source and the destination" : "")
                        + ", which rdma_cm needs for MSG and RDM endpoints",
                (needsIpoib ? "load IP over InfiniBand (modprobe ib_ipoib), and " : "")
                        + "give its interface one: ip address add ADDRESS/PREFIX dev " + interfaceOf(port)
                        + "; see that FI_VERBS_IFACE, or else FI_IFACE, allows it");
    }

    private boolean loads(String library, String consequence, String packages) {
        try {
            libraries.load(library);
            return true;
        } catch (UnsatisfiedLinkError e) {
            // JNA lists every place that it tried, each with the loader's complaint.
            String complaint = String.valueOf(e.getMessage())
                    .lines()
                    .filter(line -> !line.startsWith("Unable to load library"))
                    .findFirst()
                    .orElse(library);
            findings.absent(
                    consequence + ", since " + library + " does not load: " + complaint,
                    "install rdma-core's " + packages + ", or the card vendor's OFED");
            return false;
        }
    }

    private boolean opens(Path file, String consequence, String module) {
        if (!Files.exists(file)) {
            findings.absent(
                    consequence + ", since " + file + " does not exist",
                    "modprobe " + module + "; give a container the files in /dev/infiniband");
            return false;
        }
        if (!mayUse.test(file)) {
            findings.absent(
                    consequence + ", since this user has no permission to read and write " + file,
                    "install rdma-core, whose udev rules open it to all, or: chmod a+rw " + file);
            return false;
        }
        return true;
    }
}
