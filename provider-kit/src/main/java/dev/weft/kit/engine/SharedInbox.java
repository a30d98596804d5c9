package dev.weft.kit.engine;

import dev.weft.Capability;
import dev.weft.Peer;
import dev.weft.SharedReceiveQueue;
import dev.weft.TaggedReceiver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A receive queue that endpoints share. */
final class SharedInbox extends PlainReceives implements SharedReceiveQueue, Child, Member {
    private final Door door;
    private final TaggedReceiver tagged;

    SharedInbox(Services services, Inbox inbox) {
        this(services, new Door(inbox));
    }

    private SharedInbox(Services services, Door door) {
        super(services, door.inbox, door);
        this.door = door;
        tagged = new TaggedReceives(services, inbox, door);
    }

    private static final class Door implements Owner {
        final Inbox inbox;
        boolean closed;

        Door(Inbox inbox) {
            this.inbox = inbox;
        }

        @Override
        public void checkOpen() {
            if (closed) {
                throw new IllegalStateException("the receive queue is closed");
            }
        }

        @Override
        public @Nullable RemotePeer resolve(@Nullable Peer source) {
            if (source == null) {
                return null;
            }
            if (source instanceof RemotePeer peer && peer.core.inbox == inbox) {
                return peer;
            }
            throw new IllegalArgumentException(
                    "peer " + source + " belongs to an endpoint that does not share this queue");
        }
    }

    @Override
    boolean owns(Op op) {
        return op.account == inbox.account;
    }

    @Override
    public TaggedReceiver tagged() {
        services.checkCapability(Capability.TAGGED);
        return tagged;
    }

    @Override
    public Services services() {
        return services;
    }

    @Override
    public boolean isClosed() {
        return door.closed;
    }

    @Override
    public boolean dependsOn(Child parent) {
        return parent == this || parent == inbox.account.completions;
    }

    @Override
    public void beginClose() {
        door.closed = true;
    }

    @Override
    public List<String> finishClose() {
        // It is older than the endpoints that share it, so its turn comes first, but their sessions must end first.
        services.sessions.stream()
                .filter(session -> session.peer.core.inbox == inbox)
                .toList()
                .forEach(Session::cancel);
        inbox.close();
        return List.of();
    }

    @Override
    public void close() {
        services.loop.run(() -> services.close(member -> member.dependsOn(this)));
    }
}
