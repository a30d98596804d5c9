package dev.weft.kit.engine;

import dev.weft.Capability;
import dev.weft.Peer;
import dev.weft.SharedReceiveQueue;
import dev.weft.TaggedReceiver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A receive queue that endpoints share. */
final class SharedInbox extends Receiving implements SharedReceiveQueue, Child, Member {
    final Inbox inbox;
    private final Services services;
    private final TaggedReceiver tagged = new TaggedReceiving();
    private boolean closed;

    SharedInbox(Services services, Inbox inbox) {
        super(services, inbox);
        this.services = services;
        this.inbox = inbox;
    }

    @Override
    void checkOpen() {
        checkOpen("receive queue");
    }

    @Override
    @Nullable
    RemotePeer resolve(@Nullable Peer source) {
        if (source == null) {
            return null;
        }
        if (source instanceof RemotePeer peer && peer.core.inbox == inbox) {
            return peer;
        }
        throw new IllegalArgumentException("peer " + source + " belongs to an endpoint that does not share this queue");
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
        return closed;
    }

    @Override
    public boolean dependsOn(Child parent) {
        return parent == this || parent == inbox.account.completions;
    }

    @Override
    public void beginClose() {
        closed = true;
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
