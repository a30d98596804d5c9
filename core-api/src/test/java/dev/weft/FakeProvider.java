package dev.weft;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A provider that reports what a test tells it to, and opens nothing. */
record FakeProvider(List<String> names, Consumer<Provider.Findings> discovery) implements Provider {
    static FakeProvider offering(String name, Draft... offers) {
        return new FakeProvider(
                List.of(name.split(",")), findings -> List.of(offers).forEach(offer -> findings.offer(offer.build())));
    }

    static FakeProvider doing(String name, Consumer<Provider.Findings> discovery) {
        return new FakeProvider(List.of(name), discovery);
    }

    /** A TCP-like RDM offer on an ordinary interface, for a test to change. */
    static Draft on(String domain) {
        return new Draft(domain);
    }

    static Discovery discover(Hints hints, Provider... providers) {
        return Fabrics.discover(hints, List.of(providers));
    }

    /** The ranked offers, as {@code provider/domain}. */
    static List<String> order(Discovery discovery) {
        return discovery.infos().stream()
                .map(info ->
                        info.provider().name() + "/" + info.offer().device().domain())
                .toList();
    }

    @Override
    public String name() {
        return names.get(0);
    }

    @Override
    public void discover(Hints hints, Findings findings) {
        discovery.accept(findings);
    }

    @Override
    public Fabric open(Info info) {
        throw new FabricException("a fake has no fabric");
    }

    static final class Draft {
        private final String domain;
        private Device.Kind kind = Device.Kind.KERNEL_STREAM;
        private Device.Role role = Device.Role.ORDINARY;
        private long speedMbps = 1000;
        private Set<Capability> capabilities = Set.of(Capability.MSG, Capability.LOCAL_COMM, Capability.REMOTE_COMM);
        private Set<Capability> natives = Set.of();

        private Draft(String domain) {
            this.domain = domain;
        }

        Draft kind(Device.Kind value) {
            kind = value;
            return this;
        }

        Draft role(Device.Role value) {
            role = value;
            return this;
        }

        Draft speed(long mbps) {
            speedMbps = mbps;
            return this;
        }

        Draft can(Capability... all) {
            capabilities = Set.of(all);
            return this;
        }

        Draft natively(Capability... all) {
            natives = Set.of(all);
            return this;
        }

        Offer build() {
            Device device = new Device("Net-A", domain, AddressFormat.IPV4, null, kind, role, speedMbps);
            return new Offer(device, EndpointType.RDM, "fake", capabilities, natives, 1024, 64);
        }
    }
}
