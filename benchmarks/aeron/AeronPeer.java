import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.FragmentAssembler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Times Aeron over UDP on loopback, with each side's media driver on its measuring thread. Side 1 prints the
 * microseconds of one message. It stays outside the module, since Aeron's jar has its own Agrona.
 *
 * <p>usage: AeronPeer 0|1 CPU lat|stream BYTES SECONDS PORT DIRECTORY
 */
public final class AeronPeer {
    private static final int WINDOW = 64;
    private static final int ANSWER_BYTES = 8;
    private static final int ROUNDS_PER_CLOCK = 64;
    private static final long WARM_UP_NS = 3_000_000_000L;
    private static final long FAREWELL_NS = 100_000_000;
    private static final int SOCKET_BYTES = 2 << 20;
    private static final byte LAST = 1;

    private final AgentInvoker driver;
    private final Aeron aeron;
    private final ExclusivePublication out;
    private final Subscription in;
    private final UnsafeBuffer data = new UnsafeBuffer(ByteBuffer.allocateDirect(1 << 16));
    private final UnsafeBuffer sink = new UnsafeBuffer(ByteBuffer.allocateDirect(1 << 16));
    private long received;
    private final FragmentHandler copy = new FragmentAssembler((buffer, offset, length, header) -> {
        sink.putBytes(0, buffer, offset, length);
        received++;
    });

    private AeronPeer(int side, int port, String directory) throws Exception {
        int datagramBytes = Math.min(NetworkInterface.getByName("lo").getMTU() - 28, 65_504) & -32;
        driver = MediaDriver.launch(new MediaDriver.Context()
                        .aeronDirectoryName(directory)
                        .threadingMode(ThreadingMode.INVOKER)
                        .termBufferSparseFile(false)
                        .publicationTermBufferLength(1 << 20)
                        .socketRcvbufLength(SOCKET_BYTES)
                        .socketSndbufLength(SOCKET_BYTES)
                        .initialWindowLength(SOCKET_BYTES)
                        .mtuLength(datagramBytes))
                .sharedAgentInvoker();
        aeron = Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(directory)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver));
        out = aeron.addExclusivePublication("aeron:udp?endpoint=127.0.0.1:" + (port + side), 1);
        in = aeron.addSubscription("aeron:udp?endpoint=127.0.0.1:" + (port + 1 - side), 1);
        while (!out.isConnected() || !in.isConnected()) {
            keepAlive();
        }
    }

    public static void main(String[] arguments) throws Exception {
        int side = Integer.parseInt(arguments[0]);
        boolean latency = arguments[2].equals("lat");
        int bytes = Integer.parseInt(arguments[3]);
        long measureNs = (long) (Double.parseDouble(arguments[4]) * 1e9);
        pin(arguments[1]);
        AeronPeer peer = new AeronPeer(side, Integer.parseInt(arguments[5]), arguments[6] + "/" + side);
        int messages = latency ? 1 : WINDOW;
        if (side == 0) {
            peer.answer(messages, latency ? bytes : ANSWER_BYTES);
        } else {
            peer.nanosPerRound(messages, bytes, WARM_UP_NS);
            System.out.println(peer.nanosPerRound(messages, bytes, measureNs) / 1e3 / (latency ? 2 : WINDOW));
            peer.data.putByte(0, LAST);
            peer.round(messages, bytes);
        }
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < FAREWELL_NS; ) {
            peer.keepAlive();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void pin(String cpu) throws Exception {
        String thread = Path.of("/proc/thread-self").toRealPath().getFileName().toString();
        if (new ProcessBuilder("taskset", "-pc", cpu, thread).start().waitFor() != 0) {
            throw new IllegalStateException("taskset cannot pin to CPU " + cpu);
        }
    }

    private void answer(int messages, int bytes) {
        for (int round = 0; sink.getByte(0) != LAST; round++) {
            take(messages);
            put(bytes);
            if (round % ROUNDS_PER_CLOCK == 0) {
                aeron.conductorAgentInvoker().invoke();
            }
        }
    }

    private double nanosPerRound(int messages, int bytes, long durationNs) {
        long startNs = System.nanoTime();
        long rounds = 0;
        for (; System.nanoTime() - startNs < durationNs; rounds += ROUNDS_PER_CLOCK) {
            for (int i = 0; i < ROUNDS_PER_CLOCK; i++) {
                round(messages, bytes);
            }
            aeron.conductorAgentInvoker().invoke();
        }
        return (double) (System.nanoTime() - startNs) / rounds;
    }

    private void round(int messages, int bytes) {
        for (int i = 0; i < messages; i++) {
            put(bytes);
        }
        take(1);
    }

    private void put(int bytes) {
        while (out.offer(data, 0, bytes) < 0) {
            driver.invoke();
        }
    }

    private void take(int count) {
        while (received < count) {
            driver.invoke();
            in.poll(copy, WINDOW);
        }
        received -= count;
    }

    private void keepAlive() {
        driver.invoke();
        aeron.conductorAgentInvoker().invoke();
    }
}
