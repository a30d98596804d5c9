package dev.weft.benchmarks.peers;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.FragmentAssembler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.NetworkInterface;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Aeron with no thread of its own. Over UDP each side runs a media driver; over IPC the follower runs the only one. */
final class AeronMessenger implements Messenger {
    private static final int TERM_BYTES = 1 << 20;
    private static final int SOCKET_BYTES = 2 << 20;
    private static final int MAX_FRAME_BYTES = 65_504;
    private static final int FRAME_HEADER_BYTES = 32;
    private static final int IP_AND_UDP_HEADER_BYTES = 28;
    private static final int FRAGMENTS_PER_POLL = 64;

    // An IPC driver only moves the publisher's limit, so it stays out of most rounds.
    private static final int BYTES_PER_TENDING = TERM_BYTES / 8;
    private static final int POLLS_PER_TENDING = 1 << 14;

    private final boolean udp;
    private final @Nullable AgentInvoker driver;
    private final Aeron aeron;
    private final ExclusivePublication publication;
    private final Subscription subscription;
    private final UnsafeBuffer out;
    private final FragmentHandler copy;
    private int due;
    private int untendedBytes;
    private int polls;

    AeronMessenger(Seat seat, boolean udp) throws IOException {
        this.udp = udp;
        out = new UnsafeBuffer(seat.out());
        UnsafeBuffer in = new UnsafeBuffer(seat.in());
        copy = new FragmentAssembler((buffer, offset, length, header) -> {
            in.putBytes(0, buffer, offset, length);
            untendedBytes += FRAME_HEADER_BYTES + length;
            due--;
        });
        String directory =
                seat.directory().resolve("driver-" + (udp && seat.leads())).toString();
        driver = udp || !seat.leads() ? launchDriver(directory) : null;
        String mine = udp ? "aeron:udp?endpoint=127.0.0.1:" + freePort() : "aeron:ipc";
        String theirs = seat.trade(mine);
        aeron = Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(directory)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver));
        subscription = aeron.addSubscription(mine, seat.leads() ? 1 : 2);
        publication = aeron.addExclusivePublication(theirs, seat.leads() ? 2 : 1);
        while (!publication.isConnected() || !subscription.isConnected()) {
            tend();
        }
    }

    private static AgentInvoker launchDriver(String directory) throws IOException {
        int datagramBytes = NetworkInterface.getByName("lo").getMTU() - IP_AND_UDP_HEADER_BYTES;
        return MediaDriver.launch(new MediaDriver.Context()
                        .aeronDirectoryName(directory)
                        .threadingMode(ThreadingMode.INVOKER)
                        .termBufferSparseFile(false)
                        .publicationTermBufferLength(TERM_BYTES)
                        .ipcTermBufferLength(TERM_BYTES)
                        .socketRcvbufLength(SOCKET_BYTES)
                        .socketSndbufLength(SOCKET_BYTES)
                        .initialWindowLength(SOCKET_BYTES)
                        .ipcMtuLength(MAX_FRAME_BYTES)
                        .mtuLength(Math.min(datagramBytes, MAX_FRAME_BYTES) & -FRAME_HEADER_BYTES))
                .sharedAgentInvoker();
    }

    private static int freePort() throws IOException {
        try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void expect(int count, int bytes) {
        due += count;
    }

    @Override
    public void send(int count, int bytes) {
        for (int i = 0; i < count; i++) {
            while (publication.offer(out, 0, bytes) < 0) {
                tend();
            }
        }
    }

    @Override
    public void drain() {
        while (due > 0) {
            poll();
        }
    }

    @Override
    public void poll() {
        if (udp && driver != null) {
            driver.invoke();
        }
        subscription.poll(copy, FRAGMENTS_PER_POLL);
        if (untendedBytes > BYTES_PER_TENDING || ++polls % POLLS_PER_TENDING == 0) {
            tend();
        }
    }

    private void tend() {
        untendedBytes = 0;
        if (driver != null) {
            driver.invoke();
        }
        aeron.conductorAgentInvoker().invoke();
    }
}
