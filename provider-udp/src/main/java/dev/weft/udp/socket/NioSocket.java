package dev.weft.udp.socket;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** The form that runs wherever Java does. It makes one system call for each datagram. */
public final class NioSocket implements PacketSocket {
    private static final int MAX_BATCH = 32;

    private final DatagramChannel channel;
    private final ByteBuffer output = allocate();
    private final ByteBuffer input = allocate();
    private @Nullable InetSocketAddress source;
    private int batch = 1;

    /** Starts to drive a bound channel that does not block. */
    public NioSocket(DatagramChannel channel) {
        this.channel = channel;
    }

    private static ByteBuffer allocate() {
        return ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public ByteBuffer sendBuffer() {
        return output;
    }

    @Override
    public Route routeTo(InetSocketAddress destination) {
        return (length, segmentBytes) -> send(destination, length, segmentBytes);
    }

    private int send(InetSocketAddress destination, int length, int segmentBytes) throws IOException {
        int sent = 0;
        try {
            do {
                channel.send(output.limit(Math.min(output.position() + segmentBytes, length)), destination);
                sent += output.hasRemaining() ? 0 : 1;
            } while (!output.hasRemaining() && output.position() < length);
            return sent;
        } catch (IOException e) {
            if (sent == 0) {
                throw e;
            }
            return sent; // As sendmmsg does: the next call meets the error again.
        } catch (UnsupportedAddressTypeException e) {
            throw new IOException("Address family not supported by protocol", e);
        } finally {
            output.clear();
        }
    }

    // The first datagram after a quiet spell is handed over without a second call to look for more.
    @Override
    public int receive(Receiver receiver) {
        int count = 0;
        while (count < batch && receiveOne()) {
            receiver.receive(input, 0, input.position());
            count++;
        }
        batch = count == 0 ? 1 : MAX_BATCH;
        return count;
    }

    private boolean receiveOne() {
        try {
            source = (InetSocketAddress) channel.receive(input.clear());
            return source != null;
        } catch (IOException aboutAnEarlierSend) {
            return false;
        }
    }

    @Override
    public InetSocketAddress source() {
        return requireNonNull(source);
    }

    @Override
    public boolean forbidFragments() throws IOException {
        boolean supported = channel.supportedOptions().contains(ExtendedSocketOptions.IP_DONTFRAGMENT);
        if (supported) {
            channel.setOption(ExtendedSocketOptions.IP_DONTFRAGMENT, true);
        }
        return supported;
    }

    @Override
    public long drops() {
        return 0;
    }
}
