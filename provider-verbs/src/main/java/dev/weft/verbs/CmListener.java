package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.kit.link.Listener;
import java.io.IOException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An rdma_cm id that listens. */
record CmListener(CmId id, Address address) implements Listener {
    /** Hands each request over, with the address that it came to. */
    static CmListener open(CmChannel channel, @Nullable Address wanted, BiConsumer<Address, CmId.Event> requests)
            throws IOException {
        CmId id = channel.listen(wanted, event -> {});
        Address bound = id.localAddress();
        id.onEvent(event -> {
            if (event.kind() == CmId.Kind.REQUEST) {
                requests.accept(bound, event);
            }
        });
        return new CmListener(id, bound);
    }

    @Override
    public void close() {
        id.close();
    }
}
