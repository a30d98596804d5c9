package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Info;
import dev.weft.Settings;
import dev.weft.kit.IpPorts;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Pin;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.RegionMemory;
import dev.weft.kit.link.Transport;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A domain's transport. It owns the context, and each endpoint type extends it. */
class VerbsTransport implements Transport {
    final Info info;
    final Reactor reactor;
    final Context context;
    final Regions regions;

    VerbsTransport(Info info, Reactor reactor, Context context) {
        this.info = info;
        this.reactor = reactor;
        this.context = context;
        regions = new Regions(context);
    }

    @Override
    public Address resolve(Address address) {
        return IpPorts.resolve(address);
    }

    @Override
    public Listener listen(@Nullable Address address, Settings settings, Consumer<Link> accepted) throws IOException {
        throw new FabricException("this verbs domain has no links");
    }

    @Override
    public Link dial(Address remote, @Nullable Address local, Settings settings) throws IOException {
        throw new FabricException("this verbs domain has no links");
    }

    @Override
    public Pin pin(RegionMemory memory) throws IOException {
        return regions.add(memory);
    }

    @Override
    public void close() {
        context.close();
    }
}
