package dev.weft.verbs;

import dev.weft.Address;
import dev.weft.Info;
import dev.weft.Settings;
import dev.weft.kit.link.Listener;
import dev.weft.kit.link.Pin;
import dev.weft.kit.link.RawConnection;
import dev.weft.kit.link.RawFabric;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.RegionMemory;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The transport of a MSG domain: each endpoint is one RC queue pair, and each region is the device's to serve. */
final class MsgTransport extends VerbsTransport implements RawFabric {
    final CopyBuffers buffers;

    /** What a read's local buffer must allow. */
    final int readSinkAccess;

    final CopyBuffers readBuffers;

    /** Where empty reads go: iWARP wants a valid key even for those. */
    final Registration probeSink;

    MsgTransport(Info info, Reactor reactor, Context context) throws IOException {
        super(info, reactor, context);
        readSinkAccess = context.port.readSinkAccess();
        buffers = new CopyBuffers(context, Abi.IBV_ACCESS_LOCAL_WRITE);
        readBuffers = new CopyBuffers(context, readSinkAccess);
        probeSink = Registration.allocate(context, Long.BYTES, readSinkAccess);
    }

    @Override
    public RawFabric raw() {
        return this;
    }

    @Override
    public Pin pin(RegionMemory memory) throws IOException {
        return regions.expose(memory);
    }

    @Override
    public int maxConnectionDataBytes() {
        return ConnectionData.MAX_BYTES;
    }

    @Override
    public int maxReceives(Settings settings) {
        return context.limits.clampDepth(
                Math.min(settings.get(VerbsProvider.QUEUE_DEPTH), settings.get(Settings.RECEIVE_LIMIT)));
    }

    @Override
    public boolean needsReceivesFirst() {
        return context.port.isIwarp();
    }

    @Override
    public Listener listenRaw(@Nullable Address address, Consumer<RawConnection.Request> requests) throws IOException {
        return CmListener.open(
                context.cm(), address, (bound, request) -> requests.accept(new MsgConnection(this, request)));
    }

    @Override
    public RawConnection connectionTo(Address remote) {
        return new MsgConnection(this, remote);
    }

    @Override
    public void close() {
        buffers.close();
        readBuffers.close();
        probeSink.close();
        super.close();
    }
}
