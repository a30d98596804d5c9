package dev.weft.psm;

import static dev.weft.kit.sysfs.Attributes.read;

import dev.weft.AddressFormat;
import dev.weft.Device;
import dev.weft.Provider;
import dev.weft.kit.sysfs.Cards;
import dev.weft.psm.library.Setup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the ports that a library could open, by the files that it reads itself. Nothing is loaded. */
final class Adapters {
    private static final Pattern DOMAIN = Pattern.compile(".*?([0-9]+)(?::([0-9]+))?");

    /** A kind of adapter, and the names that its driver gives. */
    enum Family {
        OMNI_PATH("Omni-Path", "hfi1", "hfi1_", "hfi1_", "libpsm2-2 (Debian) or libpsm2 (Red Hat)"),
        TRUESCALE("TrueScale", "ib_qib", "qib", "ipath", "libpsm-infinipath1 (Debian) or infinipath-psm (Red Hat)");

        final String title;
        final String driver;
        final String sysfsPrefix;
        final String devPrefix;
        final String packages;

        Family(String title, String driver, String sysfsPrefix, String devPrefix, String packages) {
            this.title = title;
            this.driver = driver;
            this.sysfsPrefix = sysfsPrefix;
            this.devPrefix = devPrefix;
            this.packages = packages;
        }
    }

    final Family family;
    private final Cards cards;
    private final Path dev;

    Adapters(Family family, Path root) {
        this.family = family;
        cards = new Cards(root);
        dev = root.resolve("dev");
    }

    /** The family's adapters, under whatever name. */
    List<String> names() {
        return cards.names().stream()
                .filter(name -> hasKernelName(name) || cards.driver(name).equals(family.driver))
                .toList();
    }

    private boolean hasKernelName(String name) {
        return name.matches(family.sysfsPrefix + "[0-9]{1,4}");
    }

    /** Returns an adapter's usable ports, and reports why the rest are not. */
    List<Device> ports(String name, Provider.Findings findings) {
        if (!hasKernelName(name)) {
            findings.absent(
                    "udev has renamed the " + family.title + " adapter to " + name + ", and the library looks only for "
                            + family.sysfsPrefix + "0 and up",
                    "use NAME_KERNEL in 60-rdma-persistent-naming.rules, or: rdma dev set " + name + " name "
                            + family.sysfsPrefix + "0");
            return List.of();
        }
        Path file = dev.resolve(family.devPrefix + name.substring(family.sysfsPrefix.length()));
        if (!Files.exists(file)) {
            findings.absent(
                    name + " has no device file " + file,
                    "reload the " + family.driver + " module, or pass the file into the container");
            return List.of();
        }
        if (!Files.isReadable(file) || !Files.isWritable(file)) {
            findings.absent("this user cannot open " + file, "allow it with a udev rule, or: chmod a+rw " + file);
            return List.of();
        }
        List<Device> usable = new ArrayList<>();
        for (int number : cards.ports(name)) {
            Path port = cards.directory(name, number);
            String state = read(port.resolve("phys_state"));
            if (!state.endsWith("LinkUp")) {
                findings.absent(
                        "port " + number + " of " + name + " is down (" + state + ")", "check its cable and switch");
            } else if (read(port.resolve("lid")).matches("(0x)?0*")) {
                findings.absent(
                        "port " + number + " of " + name + " has no LID", "start a subnet manager on the fabric");
            } else {
                usable.add(device(name, number));
            }
        }
        return List.copyOf(usable);
    }

    private Device device(String name, int port) {
        return new Device(
                family.title,
                Cards.domainName(name, port),
                AddressFormat.NAME,
                null,
                Device.Kind.NATIVE_FABRIC,
                Device.Role.ORDINARY,
                cards.speedMbps(name, port));
    }

    /** The port behind a device that {@link #ports} returned. */
    static Setup.Port portOf(Device device) {
        Matcher parts = DOMAIN.matcher(device.domain());
        if (!parts.matches()) {
            throw new IllegalArgumentException(device.domain() + " is no adapter's port");
        }
        return new Setup.Port(
                Integer.parseInt(parts.group(1)), parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2)));
    }
}
