package dev.weft.psm.link;

import dev.weft.Address;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import java.util.function.Consumer;

/** One port of the node. */
final class PsmListener implements Listener {
    final Doorbell doorbell;
    private final Node node;
    private final Address address;
    private final Consumer<Link> accepted;
    private boolean closed;

    PsmListener(Node node, Address address, Doorbell doorbell, Consumer<Link> accepted) {
        this.node = node;
        this.address = address;
        this.doorbell = doorbell;
        this.accepted = accepted;
    }

    /** Has the domain take a new channel. Call with the node's lock, on any thread. */
    void offer(Channel channel) {
        doorbell.ring(() -> take(new PsmLink(channel)), !node.isPolledFor(doorbell));
    }

    private void take(Link link) {
        if (closed) {
            link.close();
        } else {
            accepted.accept(link);
        }
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public void close() {
        closed = true;
        node.locked(() -> node.stopListening(address.port(), this));
    }
}
