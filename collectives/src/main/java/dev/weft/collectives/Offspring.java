package dev.weft.collectives;

import dev.weft.Access;
import dev.weft.Address;
import dev.weft.Endpoint;
import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.collectives.AllOrNone.Made;
import dev.weft.futures.FutureEndpoint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Makes a group's subgroups and symmetric regions, and closes them with it. */
final class Offspring {
    private record Applicant(int rank, int colour, int key, Address address) {}

    private final Site site;
    private final Arguments arguments;
    private final Runner runner;
    private final AllOrNone allOrNone;
    private final Queue<Group> groups = new ConcurrentLinkedQueue<>();

    /** Serves the regions. It is apart from the collectives' endpoint, so that neither waits for the other. */
    private volatile @Nullable FutureEndpoint oneSided;

    Offspring(Site site, Arguments arguments, Runner runner) {
        this.site = site;
        this.arguments = arguments;
        this.runner = runner;
        allOrNone = new AllOrNone(arguments, runner);
    }

    Group split(int colour, int key) throws InterruptedException {
        Made<Endpoint> made =
                allOrNone.make(() -> site.open(null), own -> colour + " " + key + " " + own.address(), Endpoint::close);
        List<Applicant> members = new ArrayList<>();
        for (int rank = 0; rank < arguments.size(); rank++) {
            String[] words = made.descriptions().get(rank).split(" ", -1);
            members.add(new Applicant(
                    rank, Integer.parseInt(words[0]), Integer.parseInt(words[1]), Address.parse(words[2])));
        }
        Applicant self = members.get(arguments.rank());
        members.removeIf(member -> member.colour != colour);
        members.sort(Comparator.comparingInt(Applicant::key).thenComparingInt(Applicant::rank));
        Group group = Group.open(
                site,
                made.own(),
                members.indexOf(self),
                own -> members.stream().map(Applicant::address).toList());
        groups.removeIf(Group::isClosed);
        groups.add(group);
        closeIfOrphaned();
        return group;
    }

    SymmetricRegion allocate(long sizeBytes) throws InterruptedException {
        HexFormat hex = HexFormat.of();
        try {
            Made<MemoryRegion> made = allOrNone.make(
                    () -> oneSided().domain().allocate(sizeBytes, Access.REMOTE_READ, Access.REMOTE_WRITE),
                    own -> oneSided().address() + " "
                            + hex.formatHex(own.remote().toBytes()),
                    MemoryRegion::close);
            List<SymmetricRegion.Part> parts = made.descriptions().stream()
                    .map(text -> text.split(" ", -1))
                    .map(words -> new SymmetricRegion.Part(
                            oneSided().peer(Address.parse(words[0])), RemoteRegion.fromBytes(hex.parseHex(words[1]))))
                    .toList();
            return new SymmetricRegion(oneSided(), made.own(), parts, arguments);
        } finally {
            closeIfOrphaned();
        }
    }

    private FutureEndpoint oneSided() {
        FutureEndpoint endpoint = oneSided;
        if (endpoint == null) {
            endpoint = FutureEndpoint.of(site.unattended().open(null));
            oneSided = endpoint;
        }
        return endpoint;
    }

    /** Another thread may have closed the group meanwhile. */
    private void closeIfOrphaned() {
        if (runner.isClosed()) {
            close();
        }
    }

    void close() {
        groups.forEach(Group::close);
        FutureEndpoint endpoint = oneSided;
        if (endpoint != null) {
            Site.closeQuietly(endpoint::close);
        }
    }
}
