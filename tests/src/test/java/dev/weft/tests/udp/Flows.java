package dev.weft.tests.udp;

import dev.weft.Address;
import dev.weft.CompletionHandler;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Peer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One end of some flows that run side by side: {@code send|receive HOST BYTES PROVIDER...}. The receiver checks every
 * byte. Once one flow is complete, it prints the seconds since all were under way, and the bytes of each in that time.
 * The property {@code wildcard} gives an address for the sender to bind.
 */
final class Flows {
    private static final int MESSAGE_BYTES = 32 * 1024;
    private static final int DEPTH = 64;

    private Flows() {}

    public static void main(String[] arguments) {
        try {
            run(arguments);
        } catch (Exception e) {
            System.out.println(e);
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void run(String[] arguments) throws Exception {
        boolean sends = arguments[0].equals("send");
        long totalBytes = Long.parseLong(arguments[2]);
        List<AtomicLong> moved = new ArrayList<>();
        List<Callable<Void>> flows = new ArrayList<>();
        for (int i = 3; i < arguments.length; i++) {
            Address receiver = new Address(arguments[i], arguments[1], 7400 + i);
            Hints hints = Hints.of(EndpointType.RDM).provider(arguments[i]).domain("eth");
            if (System.getProperty("wildcard") != null) {
                hints = hints.bind(new Address(arguments[i], System.getProperty("wildcard"), 0));
            }
            Endpoint endpoint = Fabrics.open(sends ? hints.to(receiver) : hints.bind(receiver));
            AtomicLong bytes = new AtomicLong();
            moved.add(bytes);
            flows.add(() -> sends ? send(endpoint, receiver) : receive(endpoint, totalBytes, bytes));
        }
        ExecutorCompletionService<Void> running = new ExecutorCompletionService<>(Executors.newCachedThreadPool());
        flows.forEach(running::submit);
        while (!sends && moved.stream().anyMatch(bytes -> bytes.get() == 0)) {
            Thread.sleep(1);
        }
        long startNs = System.nanoTime();
        List<Long> before = moved.stream().map(AtomicLong::get).toList();
        running.take().get();
        StringBuilder report = new StringBuilder(Double.toString((System.nanoTime() - startNs) / 1e9));
        for (int i = 0; i < moved.size(); i++) {
            report.append(' ').append(moved.get(i).get() - before.get(i));
        }
        System.out.println(report);
    }

    private static long wordAt(long position) {
        return position * 0x9e3779b97f4a7c15L;
    }

    private static ByteBuffer[] buffers() {
        ByteBuffer[] buffers = new ByteBuffer[DEPTH];
        for (int i = 0; i < DEPTH; i++) {
            buffers[i] = ByteBuffer.allocateDirect(MESSAGE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        }
        return buffers;
    }

    /** Sends until the receiver has gone. */
    private static Void send(Endpoint endpoint, Address receiver) throws InterruptedException {
        Peer peer = endpoint.peers().insert(receiver);
        List<ByteBuffer> free = new ArrayList<>(List.of(buffers()));
        CompletionHandler reclaim = done -> {
            if (!done.ok()) {
                throw done.cause();
            }
            free.add((ByteBuffer) done.context());
        };
        for (long position = 0; ; position += MESSAGE_BYTES) {
            while (free.isEmpty()) {
                endpoint.completions().await(reclaim, Talk.PATIENCE);
            }
            ByteBuffer buffer = free.remove(free.size() - 1);
            for (int at = 0; at < MESSAGE_BYTES; at += Long.BYTES) {
                buffer.putLong(at, wordAt(position + at));
            }
            while (!endpoint.tagged().send(peer, buffer, position, buffer)) {
                endpoint.completions().await(reclaim, Talk.PATIENCE);
            }
        }
    }

    private static Void receive(Endpoint endpoint, long totalBytes, AtomicLong moved) throws InterruptedException {
        AtomicLong posted = new AtomicLong();
        CompletionHandler check = done -> {
            ByteBuffer buffer = (ByteBuffer) done.context();
            for (int at = 0; at < MESSAGE_BYTES; at += Long.BYTES) {
                if (!done.ok() || buffer.getLong(at) != wordAt(done.tag() + at)) {
                    throw new IllegalStateException("wrong at byte " + (done.tag() + at) + ": " + done.status());
                }
            }
            moved.addAndGet(done.length());
            endpoint.tagged().receive(buffer, posted.getAndAdd(MESSAGE_BYTES), buffer);
        };
        for (ByteBuffer buffer : buffers()) {
            endpoint.tagged().receive(buffer, posted.getAndAdd(MESSAGE_BYTES), buffer);
        }
        while (moved.get() < totalBytes) {
            if (endpoint.completions().await(check, Talk.PATIENCE) == 0) {
                throw new IllegalStateException("stalled after " + moved + " bytes");
            }
        }
        return null;
    }
}
