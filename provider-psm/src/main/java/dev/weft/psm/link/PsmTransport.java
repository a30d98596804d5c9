package dev.weft.psm.link;

import dev.weft.Address;
import dev.weft.FabricException;
import dev.weft.Settings;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.psm.library.Setup;
import java.io.IOException;
import java.net.BindException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One domain's share of the process's native endpoint. */
public final class PsmTransport implements Transport {
    /** The host with which to bind a chosen port, since a process cannot know its own name beforehand. */
    private static final String ANY_HOST = "any";

    private final Node node;
    private final Doorbell doorbell;

    /**
     * Opens the native endpoint, if this is the first domain to need it.
     *
     * @throws FabricException if the library refuses, or the process's endpoint has another set-up
     */
    public PsmTransport(Setup setup, Reactor reactor) {
        try {
            node = Node.open(setup);
            doorbell = new Doorbell(reactor);
        } catch (IOException | LinkageError e) {
            throw new FabricException("cannot open " + setup + ": " + e.getMessage(), e);
        }
        node.locked(() -> node.keeper.domainsChanged(1));
        reactor.onEachPass(this::poll);
    }

    // Whoever else holds the lock is polling for all, or soon done.
    private void poll() {
        if (node.lock.tryLock()) {
            try {
                node.keeper.domainPolled();
                node.poll(doorbell);
            } finally {
                node.lock.unlock();
            }
        }
        doorbell.answer();
    }

    @Override
    public Address resolve(Address address) {
        return addressOf(NodeName.of(address), address.port());
    }

    private Address addressOf(NodeName name, int port) {
        return new Address(node.setup.generation().scheme(), name.toString(), port);
    }

    @Override
    public Listener listen(@Nullable Address address, Settings settings, Consumer<Link> accepted) throws IOException {
        if (address != null
                && !address.host().equalsIgnoreCase(ANY_HOST)
                && !address.host().equalsIgnoreCase(node.name.toString())) {
            throw new BindException("the library names this process, and it is " + node.name
                    + ": to choose a port, bind " + address.scheme() + "://" + ANY_HOST + ":7400");
        }
        node.lock.lock();
        try {
            int port = address == null || address.port() <= 0 ? node.freePort() : address.port();
            PsmListener listener = new PsmListener(node, addressOf(node.name, port), doorbell, accepted);
            node.listen(port, listener);
            return listener;
        } finally {
            node.lock.unlock();
        }
    }

    @Override
    public Link dial(Address remote, @Nullable Address local, Settings settings) throws IOException {
        node.lock.lock();
        try {
            return new PsmLink(node.neighbour(NodeName.of(remote)).dial(remote.port(), doorbell));
        } finally {
            node.lock.unlock();
        }
    }

    @Override
    public void close() {
        doorbell.answer(); // Closes the channels that arrived too late.
        doorbell.close();
        node.locked(() -> node.keeper.domainsChanged(-1));
    }
}
