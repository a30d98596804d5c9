package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Device;
import dev.weft.Fabric;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Provider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A tree of sysfs, {@code /proc} and {@code /dev}, the answers of its libraries, and the verbs provider's view of them. */
final class MadeUpHost implements Provider, Survey.Libraries {
    final Path root;
    final Set<String> missingLibraries = new HashSet<>();
    final Set<String> withoutDriver = new HashSet<>();
    final Set<String> forbiddenFiles = new HashSet<>();
    final List<String> loaded = new ArrayList<>();
    private final List<Device> addresses = new ArrayList<>();
    int sharedQueueDepth = 8192;
    private int cards;

    MadeUpHost(Path root) {
        this.root = root;
    }

    void write(String file, String text) {
        try {
            Files.createDirectories(root.resolve(file).getParent());
            Files.writeString(root.resolve(file), text + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void writePort(String device, int port, String attribute, String text) {
        write("sys/class/infiniband/" + device + "/ports/" + port + "/" + attribute, text);
    }

    private void card(String device, String driver, String nodeType) throws IOException {
        String node = "uverbs" + cards++;
        write("sys/class/infiniband/" + device + "/node_type", nodeType);
        write("sys/class/infiniband_verbs/" + node + "/ibdev", device);
        write("dev/infiniband/" + node, "");
        write("dev/infiniband/rdma_cm", "");
        Path bus = Files.createDirectories(root.resolve("sys/class/infiniband/" + device + "/device"));
        Files.createSymbolicLink(bus.resolve("driver"), Path.of("../../../bus/pci/drivers/" + driver));
    }

    void port(String device, int port, String layer, String rate) {
        writePort(device, port, "state", "4: ACTIVE");
        writePort(device, port, "phys_state", "5: LinkUp");
        writePort(device, port, "link_layer", layer);
        writePort(device, port, "rate", rate);
    }

    void infiniband(String device, String driver) throws IOException {
        card(device, driver, "1: CA");
        port(device, 1, "InfiniBand", "40 Gb/sec (4X QDR)");
        writePort(device, 1, "lid", "0x1c");
        writePort(device, 1, "gids/0", "fe80:0000:0000:0000:0011:7500:0070:aabb");
    }

    void ipOverInfiniband(String name, String ip) {
        write("sys/class/net/" + name + "/address", "80:00:00:03:fe:80:00:00:00:00:00:00:00:11:75:00:00:70:aa:bb");
        address(name, ip);
    }

    void iwarp(String device, String name) throws IOException {
        card(device, "cxgb4", "4: RNIC");
        port(device, 1, "Ethernet", "10 Gb/sec (1X QDR)");
        writePort(device, 1, "gids/0", "0007:4312:3456:0000:0000:0000:0000:0000");
        write("sys/class/net/" + name + "/address", "00:07:43:12:34:56");
    }

    void roce(String device) throws IOException {
        card(device, "mlx5_core", "1: CA");
        port(device, 1, "Ethernet", "100 Gb/sec (4X EDR)");
    }

    void gid(String device, int index, String gid, String type, String name) {
        writePort(device, 1, "gids/" + index, gid);
        writePort(device, 1, "gid_attrs/types/" + index, type);
        writePort(device, 1, "gid_attrs/ndevs/" + index, name);
    }

    void address(String name, String ip) {
        String network = ip.replaceFirst("[0-9]+$", "0/24");
        Address source = new Address("verbs", ip, 0);
        addresses.add(new Device(
                network, name, AddressFormat.IPV4, source, Device.Kind.NATIVE_FABRIC, Device.Role.ORDINARY, 0));
    }

    @Override
    public void load(String library) {
        if (missingLibraries.contains(library)) {
            new Devices().load(library + ".missing"); // so that the message is the real loader's
        }
        loaded.add(library);
    }

    @Override
    public boolean hasDriver(String device) {
        return !withoutDriver.contains(device);
    }

    @Override
    public Limits limits(Port port) {
        return new Limits(8192, sharedQueueDepth, 65536, port.isIwarp() ? Abi.IBV_ATOMIC_NONE : 1, 2048, 1 << 30);
    }

    @Override
    public String name() {
        return "verbs";
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        Survey survey = new Survey(
                new Sysfs(root),
                this,
                file -> !forbiddenFiles.contains(file.getFileName().toString()),
                findings);
        new VerbsProvider().discover(survey, () -> addresses, hints, findings);
    }

    @Override
    public Fabric open(Info info) {
        throw new AssertionError("discovery opens nothing");
    }
}
