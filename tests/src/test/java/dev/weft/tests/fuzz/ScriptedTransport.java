package dev.weft.tests.fuzz;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.link.Link;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes {@link ScriptedLink}s, and opens no socket whatever the address. */
final class ScriptedTransport implements Transport {
    static final Address ADDRESS = Address.parse("script://127.0.0.1:1");

    final List<ScriptedLink> links = new ArrayList<>();
    int openListeners;
    private Consumer<Link> accepted = Link::close;

    /** A link that has just reached the latest listener. */
    ScriptedLink arrive() {
        ScriptedLink link = newLink();
        accepted.accept(link);
        return link;
    }

    private ScriptedLink newLink() {
        links.add(new ScriptedLink());
        return links.get(links.size() - 1);
    }

    @Override
    public Listener listen(Address address, Settings settings, Consumer<Link> onAccepted) {
        accepted = onAccepted;
        openListeners++;
        return new Listener() {
            @Override
            public Address address() {
                return ADDRESS;
            }

            @Override
            public void close() {
                openListeners--;
            }
        };
    }

    @Override
    public Link dial(Address remote, Address local, Settings settings) {
        return newLink();
    }
}
