package dev.weft.kit.sysfs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The RDMA devices that the kernel lists, by its names for them.
 *
 * @param root the directory that holds {@code sys}
 */
public record Cards(Path root) {
    private static final String CLASS = "sys/class/infiniband";
    private static final Pattern RATE = Pattern.compile("([0-9]+(?:\\.[0-9]+)?) Gb/sec.*");

    /** The name of a port's domain: the device's, and after the first port {@code :number}. */
    public static String domainName(String device, int port) {
        return port == 1 ? device : device + ":" + port;
    }

    /** All devices, in order. */
    public List<String> names() {
        return Attributes.namesIn(root.resolve(CLASS));
    }

    /** Where a device's attributes are. */
    public Path directory(String device) {
        return root.resolve(CLASS).resolve(device);
    }

    /** Where a port's attributes are. */
    public Path directory(String device, int port) {
        return directory(device).resolve("ports/" + port);
    }

    /** The kernel driver of a card, or nothing for a device in software. */
    public String driver(String device) {
        try {
            return String.valueOf(Files.readSymbolicLink(directory(device).resolve("device/driver"))
                    .getFileName());
        } catch (IOException none) {
            return "";
        }
    }

    /** The numbers of a device's ports, in order. */
    public List<Integer> ports(String device) {
        return Attributes.namesIn(directory(device).resolve("ports")).stream()
                .filter(name -> name.matches("[0-9]{1,9}"))
                .map(Integer::valueOf)
                .sorted()
                .toList();
    }

    /** A port's speed, or 0 if that is unknown. */
    public long speedMbps(String device, int port) {
        Matcher rate = RATE.matcher(Attributes.read(directory(device, port).resolve("rate")));
        return rate.matches() ? Math.round(1000 * Double.parseDouble(rate.group(1))) : 0;
    }
}
