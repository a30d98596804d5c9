package dev.weft.kit.engine;

import dev.weft.FabricException;
import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.Status;
import dev.weft.kit.link.Pin;
import dev.weft.kit.link.RegionMemory;
import dev.weft.kit.memory.Rights;
import dev.weft.kit.memory.Windows;
import dev.weft.kit.wire.Frame;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

/** A region as its owner sees it. Its memory is in the {@link RegionTable}, so that a closed region keeps none alive. */
final class EngineRegion implements MemoryRegion, Member {
    private final Services services;
    private final long key;
    private final Pin pin;
    private final RemoteRegion remote;
    private final Set<Reference<? extends ByteBuffer>> views = new HashSet<>();
    private final ReferenceQueue<ByteBuffer> droppedViews = new ReferenceQueue<>();
    private boolean closed;

    EngineRegion(Services services, OptionalLong requestedKey, RegionTable.Entry entry) {
        this.services = services;
        Windows memory = entry.allocation().memory();
        try {
            pin = services.transport.pin(new RegionMemory(
                    memory.all(),
                    memory.sizeBytes(),
                    (entry.rights() & Rights.READ) != 0,
                    (entry.rights() & Rights.WRITE) != 0));
        } catch (IOException e) {
            throw new FabricException("cannot open a region: " + e.getMessage(), e);
        }
        try {
            RemoteRegion own = pin.handle();
            if (own != null && (requestedKey.isPresent() || entry.writeCounter() != null)) {
                throw new IllegalArgumentException("the device serves this domain's regions, so it chooses their keys,"
                        + " and nothing counts their writes: use an RDM endpoint");
            }
            key = services.regions.add(requestedKey, entry);
            remote = own != null ? own : new RemoteRegion(key, memory.sizeBytes());
        } catch (RuntimeException e) {
            pin.close();
            throw e;
        }
    }

    /** Operations posted with this buffer fail when the region closes. */
    void adopt(ByteBuffer view) {
        for (Reference<? extends ByteBuffer> dropped; (dropped = droppedViews.poll()) != null; ) {
            views.remove(dropped);
        }
        views.add(new WeakReference<>(view, droppedViews));
    }

    @Override
    public long sizeBytes() {
        return remote.sizeBytes();
    }

    @Override
    public RemoteRegion remote() {
        return remote;
    }

    @Override
    public ByteBuffer buffer(long offset, int length) {
        Objects.checkFromIndexSize(offset, length, sizeBytes());
        return services.loop.call(() -> {
            if (closed) {
                throw new IllegalStateException("the region is closed");
            }
            Windows memory = services.regions.memory(key);
            if (!memory.isContiguous(offset, length)) {
                throw new IllegalArgumentException("a view of " + length + " bytes at " + offset
                        + " would cross a multiple of " + WINDOW_BYTES + ": take one on each side");
            }
            ByteBuffer window = memory.window(offset);
            ByteBuffer view = window.slice(memory.index(offset), length).order(window.order());
            adopt(view);
            return view;
        });
    }

    @Override
    public List<String> finishClose() {
        if (!closed) {
            closed = true;
            services.regions.remove(key);
            services.sessions.forEach(session -> session.revoke(key));
            Set<ByteBuffer> live = Collections.newSetFromMap(new IdentityHashMap<>());
            views.stream().map(Reference::get).filter(Objects::nonNull).forEach(live::add);
            views.clear();
            services.operations.abort(
                    op -> op.account == null ? isReadOf(op, key) : op.uses(live), Status.REGION_CLOSED, null);
            pin.close();
        }
        return List.of();
    }

    private static boolean isReadOf(Op answer, long key) {
        return answer.detail().kind == Frame.Kind.RESULT
                && answer.detail().ranges.indexOf(key) >= 0;
    }

    @Override
    public void close() {
        services.loop.run(() -> services.close(List.of(this)));
    }

    @Override
    public String toString() {
        return "MemoryRegion[" + sizeBytes() + " bytes]";
    }
}
