package dev.weft.kit.engine;

import dev.weft.Address;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** One peer for each address, for as long as a session, a message or the user still refers to it. */
final class PeerTable {
    private static final class Entry extends WeakReference<RemotePeer> {
        final Address address;

        Entry(RemotePeer peer, ReferenceQueue<RemotePeer> queue) {
            super(peer, queue);
            address = peer.address();
        }
    }

    private final Map<Address, Entry> byAddress = new HashMap<>();
    private final ReferenceQueue<RemotePeer> forgotten = new ReferenceQueue<>();

    RemotePeer at(Address address, EndpointCore core) {
        for (Reference<?> gone; (gone = forgotten.poll()) != null; ) {
            byAddress.remove(((Entry) gone).address, gone);
        }
        Entry entry = byAddress.get(address);
        RemotePeer peer = entry == null ? null : entry.get();
        if (peer == null) {
            peer = new RemotePeer(core, address);
            byAddress.put(address, new Entry(peer, forgotten));
        }
        return peer;
    }
}
