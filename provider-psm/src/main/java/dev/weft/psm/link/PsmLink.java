package dev.weft.psm.link;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.kit.link.Link;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The domain's half of a link. Frames are gathered in a parcel, and each flush makes one message of it. A parcel that
 * overflows becomes a large one if one is to be had, which the library moves by its own path for large messages.
 */
final class PsmLink implements Link {

    private static final int MESSAGES_PER_POLL = 8;

    private final Channel channel;
    private final Node node;
    private @Nullable Parcel filling;
    private int filledBytes;
    private int capacityBytes;
    private boolean heldBack;
    private int readBytes;
    private long bytesSent;
    private long bytesReceived;
    private boolean reading;
    private @Nullable Parcel finished;
    private boolean closed;

    PsmLink(Channel channel) {
        this.channel = channel;
        node = channel.neighbour.node;
    }

    @Override
    public void onReady(Runnable callback) {
        channel.onReady(callback);
    }

    /** Frames wait in the channel until the two processes have met. */
    @Override
    public boolean finishConnect() {
        return true;
    }

    @Override
    public int maxFrameBytes() {
        return Sizes.SMALL_BYTES;
    }

    @Override
    public int claim(int bytes) {
        return filledBytes + bytes <= capacityBytes || makeRoom(bytes) ? filledBytes : FULL;
    }

    private boolean makeRoom(int bytes) {
        node.lock.lock();
        try {
            if (closed) {
                return false;
            }
            if (capacityBytes == Sizes.SMALL_BYTES && grow()) {
                return true;
            }
            handOver();
            if (filling == null) {
                fill(node.parcels.take(false));
            }
            if (filling == null) {
                channel.end(new IOException("the JVM has no direct memory left (-XX:MaxDirectMemorySize)"));
            }
            return filledBytes + bytes <= capacityBytes;
        } finally {
            node.lock.unlock();
        }
    }

    private boolean grow() {
        Parcel large = node.parcels.takeLargeToFill();
        if (large != null) {
            Parcel small = requireNonNull(filling);
            large.bytes.put(0, small.bytes, 0, filledBytes);
            node.parcels.giveBack(small);
            fill(large);
        }
        return large != null;
    }

    private void fill(@Nullable Parcel parcel) {
        filling = parcel;
        capacityBytes = parcel == null ? 0 : parcel.bytes.capacity();
    }

    @Override
    public ByteBuffer sendBuffer() {
        return requireNonNull(filling).bytes;
    }

    @Override
    public void commit(int bytes) {
        filledBytes += bytes;
    }

    @Override
    public boolean flush() {
        if (filledBytes > 0 || heldBack) {
            node.lock.lock();
            try {
                handOver();
            } finally {
                node.lock.unlock();
            }
        }
        return !heldBack;
    }

    private void handOver() {
        if (filledBytes > 0 && !channel.holdsOutput()) {
            Parcel parcel = requireNonNull(filling);
            if (!channel.sendCopy(parcel, filledBytes)) {
                channel.send(parcel, filledBytes);
                fill(null);
            }
            bytesSent += filledBytes;
            filledBytes = 0;
        }
        heldBack = filledBytes > 0 || channel.holdsOutput();
    }

    // A message that has been read is given back only at the next call, so that a reply to it leaves first.
    @Override
    public int poll(Reader reader) throws IOException {
        int total = 0;
        for (int i = 0; i < MESSAGES_PER_POLL; i++) {
            giveBackFinished();
            IOException ending = channel.ending();
            Parcel parcel = channel.next(0);
            if (parcel == null) {
                if (ending != null && total == 0) {
                    throw ending;
                }
                break;
            }
            total += read(parcel, reader);
            if (finished == null || channel.next(1) == null) {
                break;
            }
        }
        return total;
    }

    private int read(Parcel parcel, Reader reader) throws IOException {
        reading = true;
        try {
            int taken = reader.read(parcel.bytes, readBytes, parcel.length - readBytes);
            bytesReceived += taken;
            readBytes += taken;
            if (readBytes == parcel.length) {
                readBytes = 0;
                finished = parcel;
            }
            return taken;
        } finally {
            reading = false;
            if (closed) {
                release();
            }
        }
    }

    private void giveBackFinished() {
        Parcel parcel = finished;
        if (parcel != null) {
            finished = null;
            node.lock.lock();
            try {
                channel.taken(parcel);
            } finally {
                node.lock.unlock();
            }
        }
    }

    @Override
    public boolean arm(boolean wantInput) {
        giveBackFinished();
        node.lock.lock();
        try {
            node.keeper.expectWork();
            boolean roomAppeared = heldBack && !channel.holdsOutput();
            heldBack &= !roomAppeared;
            return channel.arm(wantInput) && !roomAppeared;
        } finally {
            node.lock.unlock();
        }
    }

    @Override
    public boolean pollsMemory() {
        return true;
    }

    @Override
    public boolean gathers() {
        return true;
    }

    @Override
    public boolean seesPeerDeath() {
        return false;
    }

    @Override
    public Address peerAddress(Address claimed) {
        return new Address(claimed.scheme(), channel.neighbour.name.toString(), claimed.port());
    }

    @Override
    public Counts counts() {
        return new Counts(bytesSent, bytesReceived, 0);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            channel.onReady(() -> {});
            // Another thread could refill the parcel under a reader that closes its link.
            if (!reading) {
                release();
            }
        }
    }

    private void release() {
        node.locked(() -> {
            channel.close(Tags.CLOSE);
            if (filling != null) {
                node.parcels.giveBack(filling);
            }
        });
        fill(null);
        filledBytes = 0;
        finished = null;
    }
}
