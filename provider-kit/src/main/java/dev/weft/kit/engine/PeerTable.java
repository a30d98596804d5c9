package dev.weft.kit.engine;

import dev.weft.Address;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One peer for each address, for as long as a session, a message or the user still refers to it. */
final class PeerTable {
    private static final class Entry extends WeakReference<RemotePeer> {
        final Object name;

        Entry(Object name, RemotePeer peer, ReferenceQueue<RemotePeer> queue) {
            super(peer, queue);
            this.name = name;
        }
    }

    private final Map<Object, Entry> byName = new HashMap<>();
    private final ReferenceQueue<RemotePeer> forgotten = new ReferenceQueue<>();

    RemotePeer at(Address address, EndpointCore core) {
        RemotePeer peer = find(address);
        if (peer == null) {
            peer = new RemotePeer(core, address);
            put(address, peer);
        }
        return peer;
    }

    /** The peer with this address, or with this further name. */
    @Nullable
    RemotePeer find(Object name) {
        for (Reference<?> gone; (gone = forgotten.poll()) != null; ) {
            byName.remove(((Entry) gone).name, gone);
        }
        Entry entry = byName.get(name);
        return entry == null ? null : entry.get();
    }

    void put(Object name, RemotePeer peer) {
        byName.put(name, new Entry(name, peer, forgotten));
    }
}
