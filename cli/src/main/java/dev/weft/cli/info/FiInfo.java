package dev.weft.cli.info;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Capability;
import dev.weft.Discovery;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.NameFilter;
import dev.weft.Provider;
import dev.weft.Setting;
import dev.weft.Settings;
import dev.weft.cli.Explanation;
import dev.weft.cli.Names;
import dev.weft.cli.Tool;
import dev.weft.cli.ToolException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command. */
@Command(
        name = "fi_info",
        sortOptions = false,
        abbreviateSynopsis = true,
        exitCodeOnUsageHelp = 1,
        description = "Lists the fabrics that this machine offers, from the best.")
public final class FiInfo extends Tool {
    private final Function<Hints, Discovery> installed;

    @Option(
            names = {"-s", "--src_addr"},
            paramLabel = "ADDR",
            description = "The local host or address")
    private @Nullable String source;

    @Option(
            names = {"-n", "--node"},
            paramLabel = "NAME",
            description = "The host or address to reach")
    private @Nullable String node;

    @Option(
            names = {"-P", "--port"},
            paramLabel = "PNUM",
            description = "The port")
    private int port = Address.NO_PORT;

    @Option(
            names = {"-c", "--caps"},
            paramLabel = "CAPS",
            description = "Required capabilities, as in 'FI_MSG|FI_RMA' or tagged,rma")
    private List<String> capabilityLists = new ArrayList<>();

    @Option(
            names = {"-m", "--mode"},
            paramLabel = "MODES",
            description = "Modes that the caller tolerates; Weft needs none")
    private String modes = "";

    @Option(
            names = {"-t", "--ep_type"},
            paramLabel = "EPTYPE",
            description = "The endpoint type: msg, rdm or dgram, or FI_EP_MSG and so on")
    private String type = "FI_EP_UNSPEC";

    @Option(
            names = {"-d", "--domain"},
            paramLabel = "DOMAIN",
            description = "The domain, such as eth0")
    private @Nullable String domain;

    @Option(
            names = {"-f", "--fabric"},
            paramLabel = "FABRIC",
            description = "The fabric, such as 10.0.0.0/24")
    private @Nullable String fabric;

    @Option(
            names = {"-a", "--addr_format"},
            paramLabel = "FMT",
            description = "The address format, such as FI_SOCKADDR_IN")
    private String format = "FI_FORMAT_UNSPEC";

    @Option(
            names = {"-p", "--provider"},
            paramLabel = "PROV",
            description = "A provider or a comma list; after ^, those to leave out")
    private String providers = "";

    @Option(
            names = {"-e", "--env"},
            description = "List the settings")
    private boolean listsSettings;

    @Option(
            names = {"-g", "--getenv"},
            paramLabel = "SUBSTR",
            description = "List the settings whose names contain this")
    private @Nullable String settingsPart;

    @Option(
            names = {"-i", "--info"},
            paramLabel = "SUBSTR",
            description = "Print the full records that contain this")
    private @Nullable String recordPart;

    @Option(
            names = {"-l", "--list"},
            description = "List the installed providers, usable or not")
    private boolean listsProviders;

    @Option(
            names = {"-v", "--verbose"},
            description = "Print full records")
    private boolean verbose;

    @Option(names = "--explain", description = "Say why each offer ranks where it does, and why others are left out")
    private boolean explains;

    @Option(names = "--json", description = "Print JSON")
    private boolean json;

    @Option(names = "--version", description = "Print the version")
    private boolean printsVersion;

    FiInfo() {
        this(Fabrics::discover);
    }

    FiInfo(Function<Hints, Discovery> installed) {
        this.installed = installed;
    }

    public static void main(String[] arguments) {
        System.exit(new FiInfo().parser().execute(arguments));
    }

    @Override
    public Integer call() {
        PrintWriter out = commandLine().getOut();
        try {
            Hints hints = hints();
            if (printsVersion) {
                String version = Fabrics.version();
                out.print("fi_info: " + version + "\nweft: " + version + "\nweft api: "
                        + version.replaceFirst("^([0-9]+\\.[0-9]+).*", "$1") + "\n");
            } else if (listsSettings || settingsPart != null) {
                print(out, settings(), TextLayout::setting, JsonLayout::setting);
            } else if (listsProviders && !verbose && recordPart == null && !explains) {
                print(out, allProviders(), TextLayout::provider, JsonLayout::provider);
            } else {
                return query(hints, out);
            }
            return 0;
        } finally {
            out.flush();
        }
    }

    private int query(Hints hints, PrintWriter out) {
        if (hints.addressFormats().isEmpty()) {
            return noMatch("Weft has no address of the format " + format
                    + ": ask for FI_SOCKADDR_IN, FI_SOCKADDR_IN6 or FI_ADDR_STR");
        }
        Ends ends = new Ends(source, node, port);
        Discovery discovery = ends.discover(hints, installed);
        Function<Info, String> full = info -> TextLayout.full(info, ends);
        List<Info> shown = discovery.infos().stream()
                .filter(info -> recordPart == null || contains(full.apply(info), recordPart))
                .toList();
        if (json) {
            out.println(Tool.json(JsonLayout.result(shown, discovery.rejections())));
        } else if (explains) {
            out.println(Explanation.of(discovery, hints));
        } else {
            shown.stream()
                    .map(verbose || recordPart != null ? full : TextLayout::brief)
                    .forEach(out::print);
        }
        return !discovery.infos().isEmpty() ? 0 : noMatch(explains && !json ? "" : Explanation.of(discovery, hints));
    }

    private int noMatch(String reasons) {
        commandLine().getErr().println(("fi_getinfo: -61 (No data available)\n" + reasons).strip());
        return ToolException.NO_MATCH;
    }

    private Hints hints() {
        Capability[] required = capabilityLists.stream()
                .flatMap(list -> Names.split(list).stream())
                .map(FabricNames::capability)
                .toArray(Capability[]::new);
        Names.split(modes).forEach(FabricNames::checkMode);
        Hints hints = FabricNames.type(type)
                .map(Hints::of)
                .orElseGet(Hints::any)
                .require(required)
                .addressFormat(FabricNames.formats(format).toArray(AddressFormat[]::new))
                // libfabric writes a provider without a layer above it as tcp;^ofi_rxm. Weft has no layers.
                .provider(providers.replaceAll(";\\^[^;,]*", ""));
        hints = Optional.ofNullable(domain).map(hints::domain).orElse(hints);
        return Optional.ofNullable(fabric).map(hints::fabric).orElse(hints);
    }

    private List<Setting<?>> settings() {
        return Stream.concat(
                        Settings.common().stream(),
                        allProviders().stream().flatMap(provider -> provider.settings().stream()))
                .distinct()
                .filter(setting -> settingsPart == null || contains(setting.variable(), settingsPart))
                .toList();
    }

    /** A filter that no provider passes keeps them all from probing the machine. */
    private List<Provider> allProviders() {
        return installed
                .apply(Hints.any().set(Settings.PROVIDER, new NameFilter(List.of(""), false)))
                .providers();
    }

    private <T> void print(PrintWriter out, List<T> items, Function<T, String> asText, Function<T, Object> asJson) {
        if (json) {
            out.println(Tool.json(items.stream().map(asJson).toList()));
        } else {
            items.stream().map(asText).forEach(out::print);
        }
    }

    private static boolean contains(String text, String part) {
        return text.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT));
    }
}
