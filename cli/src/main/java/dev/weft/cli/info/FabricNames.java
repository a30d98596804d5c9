package dev.weft.cli.info;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.cli.Names;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** libfabric's spellings of Weft's values, both ways. */
final class FabricNames {
    private static final Pattern VERSION = Pattern.compile("([0-9]{1,4})\\.([0-9]{1,2})(?:\\.([0-9]{1,4}))?");

    private static final String[] TYPES = {"FI_EP_UNSPEC", "FI_EP_MSG", "FI_EP_DGRAM", "FI_EP_RDM"};
    private static final String[] MODES = {"FI_CONTEXT", "FI_MSG_PREFIX", "FI_ASYNC_IOV", "FI_RX_CQ_DATA", "FI_CONTEXT2"
    };
    private static final String[] FORMATS = {
        "FI_FORMAT_UNSPEC",
        "FI_SOCKADDR",
        "FI_SOCKADDR_IN",
        "FI_SOCKADDR_IN6",
        "FI_SOCKADDR_IB",
        "FI_ADDR_MLX",
        "FI_ADDR_STR",
        "FI_ADDR_PSMX2",
        "FI_ADDR_EFA"
    };

    private FabricNames() {}

    static Capability capability(String text) {
        return Names.parse("capability", text, Capability.values(), FabricNames::of);
    }

    /** Weft asks for no mode, so a mode matters only if it is misspelt. */
    static void checkMode(String text) {
        Names.parse("mode", text, MODES, name -> name);
    }

    /** Empty for any type. */
    static Optional<EndpointType> type(String text) {
        String name = Names.parse("endpoint type", text, TYPES, known -> known);
        return Stream.of(EndpointType.values())
                .filter(type -> of(type).equals(name))
                .findFirst();
    }

    /** Empty for a format of libfabric's that Weft has no use for. */
    static List<AddressFormat> formats(String text) {
        String name = Names.parse("address format", text, FORMATS, known -> known);
        return switch (name) {
            case "FI_FORMAT_UNSPEC" -> List.of(AddressFormat.values());
            case "FI_SOCKADDR" -> List.of(AddressFormat.IPV4, AddressFormat.IPV6);
            default ->
                Stream.of(AddressFormat.values())
                        .filter(format -> of(format).equals(name))
                        .toList();
        };
    }

    static String of(Capability capability) {
        return "FI_" + capability;
    }

    static String of(EndpointType type) {
        return "FI_EP_" + type;
    }

    static String of(AddressFormat format) {
        return switch (format) {
            case IPV4 -> "FI_SOCKADDR_IN";
            case IPV6 -> "FI_SOCKADDR_IN6";
            case NAME -> "FI_ADDR_STR";
        };
    }

    static String of(Address address, AddressFormat format) {
        return format == AddressFormat.NAME
                ? address.toString()
                : new Address(of(format), address.host(), Math.max(address.port(), 0)).toString();
    }

    /** libfabric packs a provider's version into two numbers: 2.6.1 is 206.10. */
    static String version(String version) {
        Matcher parts = VERSION.matcher(version);
        if (!parts.lookingAt()) {
            return version;
        }
        int revision = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        return (Integer.parseInt(parts.group(1)) * 100 + Integer.parseInt(parts.group(2))) + "." + revision * 10;
    }
}
