package dev.weft.benchmarks.peers;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.UcxUtils;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpRequest;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;

/** UCX's own Java binding: tagged messages by address, on a worker with no lock. The environment chooses the transport. */
final class JucxMessenger extends UcxCallback implements Messenger {
    private static final long TAG = 7;
    private static final long WHOLE_TAG = -1;

    private final UcpWorker worker =
            new UcpContext(new UcpParams().requestTagFeature()).newWorker(new UcpWorkerParams());
    private final UcpEndpoint endpoint;
    private final long outAddress;
    private final long inAddress;
    private int pending;

    JucxMessenger(Seat seat) throws IOException {
        outAddress = UcxUtils.getAddress(seat.out());
        inAddress = UcxUtils.getAddress(seat.in());
        ByteBuffer mine = worker.getAddress();
        byte[] bytes = new byte[mine.remaining()];
        mine.get(bytes);
        byte[] theirs =
                Base64.getDecoder().decode(seat.trade(Base64.getEncoder().encodeToString(bytes)));
        endpoint = worker.newEndpoint(new UcpEndpointParams()
                .setUcpAddress(ByteBuffer.allocateDirect(theirs.length).put(0, theirs)));
    }

    @Override
    public void expect(int count, int bytes) {
        pending += count;
        for (int i = 0; i < count; i++) {
            worker.recvTaggedNonBlocking(inAddress, bytes, TAG, WHOLE_TAG, this);
        }
    }

    @Override
    public void send(int count, int bytes) {
        pending += count;
        for (int i = 0; i < count; i++) {
            endpoint.sendTaggedNonBlocking(outAddress, bytes, TAG, this);
        }
    }

    @Override
    public void drain() {
        while (pending > 0) {
            poll();
        }
    }

    @Override
    public void poll() {
        try {
            worker.progress();
        } catch (Exception e) {
            throw new IllegalStateException("UCX failed", e);
        }
    }

    @Override
    public void onSuccess(UcpRequest request) {
        pending--;
    }
}
