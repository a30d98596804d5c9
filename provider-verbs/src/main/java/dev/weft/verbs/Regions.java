package dev.weft.verbs;

import dev.weft.RemoteRegion;
import dev.weft.kit.link.Pin;
import dev.weft.kit.link.RegionMemory;
import dev.weft.kit.natives.NativeFunction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A domain's open regions by address. Each window of one is registered on first need, and tried only once. */
final class Regions {
    private static final int MAX_RETIRED_KEYS = 1024;

    private final Context context;
    private final Set<Integer> retiredKeys = new LinkedHashSet<>();
    private final List<Window> byAddress = new ArrayList<>();
    private @Nullable ByteBuffer latestBuffer;
    private long latestAddress;

    Regions(Context context) {
        this.context = context;
    }

    /** A contiguous part of a region. */
    final class Window {
        final long address;
        final int length;

        /** {@code IBV_ACCESS} flags. */
        final int access;

        private final ByteBuffer bytes;

        /** With the region's rights for peers, which a region that is only a local buffer does not get. */
        private @Nullable Registration shared;

        private @Nullable Registration local;
        private boolean refused;

        private Window(ByteBuffer bytes, int length, RegionMemory memory) {
            this.bytes = bytes;
            address = NativeFunction.addressOf(bytes);
            this.length = length;
            access = (bytes.isReadOnly() ? 0 : Abi.IBV_ACCESS_LOCAL_WRITE)
                    | (memory.remoteRead() ? Abi.IBV_ACCESS_REMOTE_READ : 0)
                    | (memory.remoteWrite() ? Abi.IBV_ACCESS_REMOTE_WRITE : 0);
        }

        /** Null if the device or the locked-memory limit refuses. The bytes can still be copied. */
        private @Nullable Registration registration(boolean forPeers) {
            Registration known = shared != null || forPeers ? shared : local;
            if (known != null || refused || !Registration.canSpare(length)) {
                return known;
            }
            try {
                if (forPeers) {
                    return share(access);
                }
                local = new Registration(context, bytes, length, access & Abi.IBV_ACCESS_LOCAL_WRITE);
                return local;
            } catch (IOException e) {
                refused = true;
                return null;
            }
        }

        // A peer may yet use a closed region's key. Holding such a key makes the device choose another.
        private Registration share(int flags) throws IOException {
            List<Registration> reused = new ArrayList<>();
            try {
                Registration fresh = new Registration(context, bytes, length, flags);
                while (retiredKeys.contains(fresh.rkey())) {
                    reused.add(fresh);
                    fresh = new Registration(context, bytes, length, flags);
                }
                shared = fresh;
                return fresh;
            } finally {
                reused.forEach(Registration::close);
            }
        }

        private void close() {
            byAddress.remove(this);
            if (shared != null) {
                retiredKeys.add(shared.rkey());
                if (retiredKeys.size() > MAX_RETIRED_KEYS) {
                    retiredKeys.remove(retiredKeys.iterator().next());
                }
            }
            CloseHelper.closeAll(shared, local);
            shared = null;
            local = null;
            refused = true;
        }
    }

    /** A region: no windows if it is empty or on the heap, and else one for each of its buffers. */
    final class Region implements Pin {
        final List<Window> windows = new ArrayList<>();
        private @Nullable RemoteRegion handle;

        private Region(RegionMemory memory) {
            long left = memory.sizeBytes();
            for (ByteBuffer bytes : memory.windows()) {
                if (bytes.isDirect() && left > 0) {
                    windows.add(new Window(bytes, (int) Math.min(left, bytes.capacity()), memory));
                }
                left -= bytes.capacity();
            }
        }

        @Override
        public @Nullable RemoteRegion handle() {
            return handle;
        }

        @Override
        public void close() {
            windows.forEach(Window::close);
            latestBuffer = null;
        }
    }

    /** Notes a region, and registers nothing yet. */
    Region add(RegionMemory memory) {
        Region region = new Region(memory);
        byAddress.addAll(region.windows);
        byAddress.sort(Comparator.comparingLong(window -> window.address));
        return region;
    }

    /** Registers a region now, for peers that use the device's own key and addresses. */
    Region expose(RegionMemory memory) throws IOException {
        if (memory.windows().size() > 1 || !memory.windows().getFirst().isDirect()) {
            throw new IllegalArgumentException("the device can serve only direct memory of under 2 GiB to the peer of a"
                    + " verbs MSG endpoint: use a direct buffer or several regions, or an RDM endpoint");
        }
        Region region = add(memory);
        try {
            if (!region.windows.isEmpty()) {
                Window window = region.windows.getFirst();
                boolean atomic = memory.remoteRead() && memory.remoteWrite() && context.limits.hasAtomics();
                Registration shared = window.share(window.access | (atomic ? Abi.IBV_ACCESS_REMOTE_ATOMIC : 0));
                region.handle = new RemoteRegion(Integer.toUnsignedLong(shared.rkey()), window.length, window.address);
            }
            return region;
        } catch (IOException e) {
            region.close();
            throw e;
        }
    }

    /**
     * The registration that covers a range of a buffer, or null if it must be copied. See {@link #addressOf}.
     *
     * @param access the {@code IBV_ACCESS} flags that it must have
     */
    @Nullable
    Registration find(ByteBuffer buffer, int offset, int length, int access) {
        Window window = windowOf(buffer, offset, length);
        return window != null && (access & ~window.access) == 0
                ? window.registration((access & Abi.IBV_ACCESS_REMOTE_WRITE) != 0)
                : null;
    }

    boolean covers(ByteBuffer buffer, int offset, int length) {
        return windowOf(buffer, offset, length) != null;
    }

    /** The registration of this very buffer of a region, and not of another region over the same memory. */
    @Nullable
    @SuppressWarnings("ReferenceEquality") // equals compares the contents
    Registration registrationOf(ByteBuffer windowBytes) {
        return byAddress.stream()
                .filter(window -> window.bytes == windowBytes)
                .findFirst()
                .map(window -> window.registration(true))
                .orElse(null);
    }

    private @Nullable Window windowOf(ByteBuffer buffer, int offset, int length) {
        if (byAddress.isEmpty() || !buffer.isDirect()) {
            return null;
        }
        long start = addressOf(buffer) + offset;
        int low = 0;
        for (int high = byAddress.size(); high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (byAddress.get(middle).address <= start) {
                low = middle;
            } else {
                high = middle;
            }
        }
        Window window = byAddress.get(low);
        return window.address <= start && start + length <= window.address + window.length ? window : null;
    }

    /** The address of a direct buffer's byte 0. It costs nothing for the buffer that was asked about last. */
    @SuppressWarnings("ReferenceEquality") // equals compares the contents
    long addressOf(ByteBuffer direct) {
        if (direct != latestBuffer) {
            latestAddress = NativeFunction.addressOf(direct);
            latestBuffer = direct;
        }
        return latestAddress;
    }
}
