package dev.weft.cli.info;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Offer;
import dev.weft.Provider;
import dev.weft.Rma;
import dev.weft.Setting;
import dev.weft.Settings;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The layouts of libfabric's {@code fi_info}. The full record has only those of its fields that Weft has. */
final class TextLayout {
    private final StringBuilder text = new StringBuilder();

    private TextLayout() {}

    static String brief(Info info) {
        Offer offer = info.offer();
        return new TextLayout()
                .field(0, "provider", info.provider().name())
                .field(1, "fabric", offer.device().fabric())
                .field(1, "domain", offer.device().domain())
                .field(1, "version", FabricNames.version(info.provider().version()))
                .field(1, "type", FabricNames.of(offer.type()))
                .field(1, "protocol", offer.protocol())
                .toString();
    }

    static String full(Info info, Ends ends) {
        Offer offer = info.offer();
        Device device = offer.device();
        Hints hints = info.hints();
        // A bare host and port name no endpoint of a provider that has names of its own.
        boolean isIp = device.addressFormat() != AddressFormat.NAME;
        Address source = isIp ? ends.source(info.provider()) : hints.source();
        Address destination = isIp ? ends.destination(info.provider()) : hints.destination();
        boolean hasRma = offer.capabilities().contains(Capability.RMA);
        String capabilities = offer.capabilities().stream().map(FabricNames::of).collect(Collectors.joining(", "));
        return "---\n"
                + new TextLayout()
                        .heading(0, "fi_info")
                        .field(1, "caps", "[ " + capabilities + " ]")
                        .field(1, "mode", "[  ]")
                        .field(1, "addr_format", FabricNames.of(device.addressFormat()))
                        .field(1, "src_addr", address(source != null ? source : device.source(), device))
                        .field(1, "dest_addr", address(destination, device))
                        .heading(1, "fi_tx_attr")
                        .field(2, "inject_size", offer.maxInjectBytes())
                        .field(2, "size", hints.settings().get(Settings.SEND_LIMIT))
                        .field(2, "rma_iov_limit", hasRma ? Rma.MAX_RANGES : 0)
                        .heading(1, "fi_rx_attr")
                        .field(2, "size", hints.settings().get(Settings.RECEIVE_LIMIT))
                        .heading(1, "fi_ep_attr")
                        .field(2, "type", FabricNames.of(offer.type()))
                        .field(2, "protocol", offer.protocol())
                        .field(2, "max_msg_size", offer.maxMessageBytes())
                        .heading(1, "fi_domain_attr")
                        .field(2, "name", device.domain())
                        .field(2, "threading", "FI_THREAD_" + hints.threading())
                        .field(2, "progress", "FI_PROGRESS_" + hints.progress())
                        .field(2, "mr_key_size", hasRma ? Long.BYTES : 0)
                        .field(
                                2,
                                "cq_data_size",
                                offer.capabilities().contains(Capability.REMOTE_CQ_DATA) ? Long.BYTES : 0)
                        .heading(1, "fi_fabric_attr")
                        .field(2, "name", device.fabric())
                        .field(2, "prov_name", info.provider().name())
                        .field(
                                2,
                                "prov_version",
                                FabricNames.version(info.provider().version()));
    }

    static String provider(Provider provider) {
        return new TextLayout()
                .heading(0, provider.name())
                .field(1, "version", FabricNames.version(provider.version()))
                .toString();
    }

    static String setting(Setting<?> setting) {
        return "# " + setting.variable() + ": " + setting.type() + "\n# " + setting.help()
                + (setting.defaultText().isEmpty() ? "" : " (default: " + setting.defaultText() + ")") + "\n"
                + setting.configuredText()
                        .map(value -> setting.variable() + "=" + value + "\n")
                        .orElse("")
                + "\n";
    }

    private static String address(@Nullable Address address, Device device) {
        return address == null ? "(null)" : FabricNames.of(address, device.addressFormat());
    }

    private TextLayout heading(int depth, String name) {
        text.append("    ".repeat(depth)).append(name).append(":\n");
        return this;
    }

    private TextLayout field(int depth, String name, Object value) {
        text.append("    ".repeat(depth))
                .append(name)
                .append(": ")
                .append(value)
                .append('\n');
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
