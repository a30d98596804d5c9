package dev.weft;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The result of {@link Fabrics#discover}.
 *
 * @param infos the offers that met the hints, from the best
 * @param rejections the reason for everything else
 * @param providers every provider that could be loaded, usable or not, by name
 */
public record Discovery(List<Info> infos, List<Rejection> rejections, List<Provider> providers) {
    /** Copies the lists. */
    public Discovery {
        infos = List.copyOf(infos);
        rejections = List.copyOf(rejections);
        providers = List.copyOf(providers);
    }

    /**
     * The offer that ranks first.
     *
     * @throws FabricException if there is none; the message gives every reason
     */
    public Info best() {
        if (infos.isEmpty()) {
            throw new FabricException("no provider meets the hints:\n" + this);
        }
        return infos.getFirst();
    }

    @Override
    public String toString() {
        return Stream.concat(infos.stream(), rejections.stream())
                .map(line -> "  " + line)
                .collect(Collectors.joining("\n"));
    }
}
