package dev.weft.verbs;

import dev.weft.RemoteRegion;
import dev.weft.kit.link.Pin;
import dev.weft.kit.link.RegionMemory;
import dev.weft.kit.natives.NativeFunction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A domain's open regions by address. Each window of one is registered on first need, and tried only once. */
final class Regions {
    private final Context context;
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
        private @Nullable Registration registration;
        private boolean tried;

        private Window(ByteBuffer bytes, int length, RegionMemory memory) {
            this.bytes = bytes;
            address = NativeFunction.addressOf(bytes);
            this.length = length;
            boolean atomic = memory.remoteRead() && memory.remoteWrite() && context.limits.hasAtomics();
            access = (bytes.isReadOnly() ? 0 : Abi.IBV_ACCESS_LOCAL_WRITE)
                    | (memory.remoteRead() ? Abi.IBV_ACCESS_REMOTE_READ : 0)
                    | (memory.remoteWrite() ? Abi.IBV_ACCESS_REMOTE_WRITE : 0)
                    | (atomic ? Abi.IBV_ACCESS_REMOTE_ATOMIC : 0);
        }

        /** Null if the device or the locked-memory limit refuses. */
        @Nullable
        Registration registration() {
            try {
                return tried || !Registration.canSpare(length) ? registration : register();
            } catch (IOException refused) {
                return null; // The bytes can still be copied.
            }
        }

        private Registration register() throws IOException {
            tried = true;
            registration = new Registration(context, bytes, length, access);
            return registration;
        }

        private void close() {
            byAddress.remove(this);
            tried = true;
            if (registration != null) {
                registration.close();
                registration = null;
            }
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
        if (memory.windows().size() > 1 || !memory.windows().get(0).isDirect()) {
            throw new IllegalArgumentException("the device can serve only direct memory of under 2 GiB to the peer of a"
                    + " verbs MSG endpoint: use a direct buffer or several regions, or an RDM endpoint");
        }
        Region region = add(memory);
        try {
            if (!region.windows.isEmpty()) {
                Window window = region.windows.get(0);
                region.handle = new RemoteRegion(
                        Integer.toUnsignedLong(window.register().rkey()), window.length, window.address);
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
        return window != null && (access & ~window.access) == 0 ? window.registration() : null;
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
                .map(Window::registration)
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
