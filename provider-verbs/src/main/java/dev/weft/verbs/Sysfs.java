package dev.weft.verbs;

import static dev.weft.kit.sysfs.Attributes.namesIn;
import static dev.weft.kit.sysfs.Attributes.read;

import dev.weft.kit.sysfs.Cards;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the kernel says of RDMA devices, under a root directory. It loads no native code. Thread-safe. */
final class Sysfs {
    static final Sysfs SYSTEM = new Sysfs(Path.of("/"));

    private static final Pattern MEMLOCK = Pattern.compile("(?m)^Max locked memory +([0-9]{1,18}) ");
    private static final Pattern CAPABILITIES = Pattern.compile("(?m)^CapEff:\\s+([0-9a-f]{16})$");

    /** Unused entries are zeros, or the link-local prefix alone. */
    private static final Pattern USED_GID = Pattern.compile("(?!(?:0000|fe80)0+$)[0-9a-f]{32}");

    /** A table may have a thousand entries, each a file, and the kernel fills it from the start. */
    private static final int MAX_UNUSED_GIDS = 32;

    private static final int CAP_IPC_LOCK = 14;
    private static final Comparator<Port.Gid> BEST_FIRST = Comparator.comparing((Port.Gid gid) -> !gid.routable())
            .thenComparing(gid -> gid.address().isLinkLocalAddress())
            .thenComparing(gid -> !(gid.address() instanceof Inet4Address))
            .thenComparingInt(Port.Gid::index);

    private final Path root;
    private final Cards cards;

    Sysfs(Path root) {
        this.root = root;
        cards = new Cards(root);
    }

    List<String> devices() {
        return cards.names();
    }

    String driver(String device) {
        return cards.driver(device);
    }

    /** Whether the processor does the device's work: Soft-RoCE and Soft-iWARP, whatever they were named. */
    boolean isEmulated(String device) {
        Path directory = cards.directory(device);
        return Files.exists(directory.resolve("parent"))
                || read(directory.resolve("node_desc")).equals("Software iWARP stack");
    }

    /** The file through which programs use the device, if the kernel offers one. */
    Optional<Path> node(String device) {
        return userInterface(device).map(entry -> deviceFile(String.valueOf(entry.getFileName())));
    }

    /** The entry of the device's interface for programs. */
    Optional<Path> userInterface(String device) {
        Path nodes = root.resolve("sys/class/infiniband_verbs");
        return namesIn(nodes).stream()
                .filter(node -> read(nodes.resolve(node).resolve("ibdev")).equals(device))
                .findFirst()
                .map(nodes::resolve);
    }

    Path deviceFile(String name) {
        return root.resolve("dev/infiniband").resolve(name);
    }

    /** How many bytes this process may pin. */
    long lockableBytes() {
        Matcher capabilities = CAPABILITIES.matcher(read(root.resolve("proc/self/status")));
        Matcher limit = MEMLOCK.matcher(read(root.resolve("proc/self/limits")));
        boolean exempt =
                capabilities.find() && (HexFormat.fromHexDigitsToLong(capabilities.group(1)) >> CAP_IPC_LOCK & 1) != 0;
        return !exempt && limit.find() ? Long.parseLong(limit.group(1)) : Long.MAX_VALUE;
    }

    List<Port> ports(String device) {
        return cards.ports(device).stream().map(number -> port(device, number)).toList();
    }

    Optional<Port> port(String name) {
        return ports(name.split(":", -1)[0]).stream()
                .filter(port -> port.name().equals(name))
                .findFirst();
    }

    private Port port(String device, int number) {
        Path directory = cards.directory(device, number);
        Port.Layer layer = read(cards.directory(device).resolve("node_type")).contains("RNIC")
                ? Port.Layer.IWARP
                : read(directory.resolve("link_layer")).equals("Ethernet") ? Port.Layer.ROCE : Port.Layer.INFINIBAND;
        List<Port.Gid> gids = layer == Port.Layer.ROCE ? gids(directory) : List.of();
        Set<String> interfaces = new LinkedHashSet<>();
        gids.forEach(gid -> interfaces.add(read(directory.resolve("gid_attrs/ndevs/" + gid.index()))));
        if (layer != Port.Layer.ROCE) {
            interfaces.add(read(directory.resolve("gid_attrs/ndevs/0")));
            interfaces.addAll(interfacesByHardwareAddress(read(directory.resolve("gids/0")), layer));
        }
        interfaces.remove("");
        String lid = read(directory.resolve("lid"));
        return new Port(
                device,
                number,
                Cards.domainName(device, number),
                layer,
                read(directory.resolve("state")).replaceFirst("^[0-9]+: ", ""),
                cards.speedMbps(device, number),
                lid.matches("0x[0-9a-f]{1,4}") ? Integer.decode(lid) : 0,
                List.copyOf(interfaces),
                gids);
    }

    // An IPoIB interface's address ends in its port's GUID, and an iWARP port's GID starts with its interface's.
    private List<String> interfacesByHardwareAddress(String gid, Port.Layer layer) {
        String digits = gid.replace(":", "");
        Path net = root.resolve("sys/class/net");
        return namesIn(net).stream()
                .filter(name -> {
                    String address = read(net.resolve(name).resolve("address")).replace(":", "");
                    return digits.length() == 32
                            && (layer == Port.Layer.IWARP
                                    ? address.length() == 12 && !address.matches("0+") && digits.startsWith(address)
                                    : address.length() == 40 && address.endsWith(digits.substring(16)));
                })
                .toList();
    }

    private static List<Port.Gid> gids(Path port) {
        List<Port.Gid> gids = new ArrayList<>();
        for (int index = 0, lastUsed = 0; index - lastUsed < MAX_UNUSED_GIDS; index++) {
            String digits = read(port.resolve("gids/" + index)).replace(":", "");
            if (USED_GID.matcher(digits).matches()) {
                lastUsed = index;
                gids.add(new Port.Gid(
                        index,
                        ipAddress(HexFormat.of().parseHex(digits)),
                        read(port.resolve("gid_attrs/types/" + index)).contains("v2")));
            }
        }
        return gids.stream().sorted(BEST_FIRST).toList();
    }

    /** Of 4 or 16 bytes. An IPv4 address that is mapped into IPv6 comes out as IPv4. */
    static InetAddress ipAddress(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (IOException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
