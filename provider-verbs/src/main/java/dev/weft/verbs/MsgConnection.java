package dev.weft.verbs;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.Settings;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.link.RawWork;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One end of an RC connection, from rdma_cm's first event to its last. {@link MsgQueues} carries its traffic. */
final class MsgConnection implements RawConnection.Request {
    private static final ByteBuffer NO_DATA = ByteBuffer.allocate(0).asReadOnlyBuffer();

    private final MsgTransport transport;
    private final Address remote;
    private final ByteBuffer requestData;
    private final boolean dials;
    private final Consumer<String> onFailure = this::fail;
    private @Nullable CmId id;
    private @Nullable Owner owner;
    private @Nullable MsgQueues queues;
    private Settings settings = Settings.NONE;
    private byte[] privateData = {};
    private boolean connected;
    private boolean closed;

    MsgConnection(MsgTransport transport, Address remote) {
        this.transport = transport;
        this.remote = remote;
        requestData = NO_DATA;
        dials = true;
    }

    MsgConnection(MsgTransport transport, CmId.Event request) {
        this.transport = transport;
        remote = request.id().remoteAddress();
        requestData = ConnectionData.decode(request.privateData());
        dials = false;
        id = request.id();
        id.onEvent(this::onEvent);
    }

    @Override
    public Address source() {
        return remote;
    }

    @Override
    public ByteBuffer data() {
        return requestData;
    }

    @Override
    public void reject(ByteBuffer data) {
        requireNonNull(id).reject(ConnectionData.encode(data));
        close();
    }

    @Override
    public void open(Owner newOwner, Settings newSettings, ByteBuffer data) {
        if (closed) {
            newOwner.failed("its request was dropped before it was accepted");
            return;
        }
        owner = newOwner;
        settings = newSettings;
        privateData = ConnectionData.encode(data);
        transport.context.addUser(onFailure);
        if (!dials) {
            start(requireNonNull(id), newOwner);
            return;
        }
        try {
            id = transport.context.cm().resolve(remote, this::onEvent);
        } catch (IOException e) {
            newOwner.refused(String.valueOf(e.getMessage()));
        }
    }

    private void start(CmId routed, Owner to) {
        try {
            queues = new MsgQueues(transport, routed, settings, to, onFailure);
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
            return;
        }
        to.prepared();
        queues.flush();
        try {
            if (dials) {
                routed.connect(privateData);
            } else {
                routed.accept(privateData);
            }
        } catch (IOException e) {
            to.refused(String.valueOf(e.getMessage()));
        }
    }

    private void onEvent(CmId.Event event) {
        Owner to = owner;
        if (to == null) {
            close(); // The client has gone before the answer.
            return;
        }
        switch (event.kind()) {
            case ROUTED -> start(event.id(), to);
            case CONNECTED -> {
                connected = true;
                requireNonNull(queues).connected();
                to.connected(dials ? ConnectionData.decode(event.privateData()) : NO_DATA.duplicate());
            }
            case REJECTED -> {
                if (dials) {
                    to.rejected(ConnectionData.decode(event.privateData()));
                } else {
                    fail("it has withdrawn its request");
                }
            }
            case REFUSED -> to.refused(event.reason());
            case DISCONNECTED -> {
                drain();
                if (!closed) {
                    to.disconnected();
                }
            }
            default -> fail(event.reason());
        }
    }

    // What was done before the end counts, and a failed request says more than the event that follows it.
    private void drain() {
        while (poll() > 0) {}
    }

    private void fail(String reason) {
        drain();
        if (!closed) {
            requireNonNull(owner).failed(reason);
        }
    }

    @Override
    public boolean post(RawWork work) throws IOException {
        return requireNonNull(queues).post(work);
    }

    @Override
    public boolean expect(RawWork receive) throws IOException {
        return requireNonNull(queues).expect(receive);
    }

    // A message can overtake the event that completes the set-up, and waits for it.
    @Override
    public int poll() {
        return connected && !closed ? requireNonNull(queues).poll() : 0;
    }

    @Override
    public boolean arm() {
        return !connected || closed || requireNonNull(queues).arm();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        transport.context.removeUser(onFailure);
        if (id != null && connected) {
            id.disconnect();
        }
        if (queues != null) {
            queues.close();
        }
        if (id != null) {
            id.close();
        }
    }
}
