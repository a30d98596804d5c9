package dev.weft.collectives;

import dev.weft.Device;
import dev.weft.FabricException;
import dev.weft.Info;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Chooses offers on which all ranks can meet. Every rank sees the same descriptions, so all choose alike: rank 0's best
 * provider and address format that everyone has, on a network that everyone is on, or else on each rank's best.
 */
final class Agreement {
    private static final String NO_NETWORK = "-";

    private Agreement() {}

    /** One line for each offer, from the best: its wire, a space, and its network. */
    static String describe(List<Info> infos) {
        return infos.stream().map(Agreement::line).collect(Collectors.joining("\n"));
    }

    private static String line(Info info) {
        Device device = info.offer().device();
        // Every host has loopback and may have the same container bridge, yet they share neither.
        boolean shared = device.role().compareTo(Device.Role.BRIDGE_OR_LINK_LOCAL) < 0;
        return info.provider().name() + "/" + device.addressFormat() + " " + (shared ? device.fabric() : NO_NETWORK);
    }

    /**
     * The index of a rank's chosen offer.
     *
     * @throws FabricException if the ranks have none in common
     */
    static int choose(List<String> descriptions, int rank) {
        List<List<String>> offers =
                descriptions.stream().map(text -> text.lines().toList()).toList();
        String wire = common(offers, Agreement::wire).stream()
                .findFirst()
                .orElseThrow(() -> new FabricException("the ranks have no provider in common: " + summary(offers)));
        List<String> own = offers.get(rank);
        return common(offers, Function.identity()).stream()
                .filter(line -> wire(line).equals(wire) && !line.equals(wire + " " + NO_NETWORK))
                .findFirst()
                .map(own::indexOf)
                .orElseGet(() -> own.stream().map(Agreement::wire).toList().indexOf(wire));
    }

    private static List<String> common(List<List<String>> offers, Function<String, String> part) {
        return offers.getFirst().stream()
                .map(part)
                .filter(each -> offers.stream()
                        .allMatch(lines -> lines.stream().map(part).anyMatch(each::equals)))
                .toList();
    }

    private static String wire(String line) {
        return line.substring(0, line.indexOf(' '));
    }

    /** Names the first rank with each set of wires. */
    private static String summary(List<List<String>> offers) {
        List<List<String>> wires = offers.stream()
                .map(lines -> lines.stream().map(Agreement::wire).distinct().toList())
                .toList();
        return IntStream.range(0, wires.size())
                .filter(rank -> wires.indexOf(wires.get(rank)) == rank)
                .mapToObj(rank -> "rank " + rank + " has " + wires.get(rank))
                .collect(Collectors.joining(", "));
    }
}
