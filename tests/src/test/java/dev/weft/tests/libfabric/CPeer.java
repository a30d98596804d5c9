package dev.weft.tests.libfabric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A running {@code libfabric_peer.c}. */
final class CPeer implements AutoCloseable {
    private static final String PROGRAM = "target/libfabric_peer";
    private static final String END = "(end of output)";
    private static String release;

    /** The provider that libfabric chose. */
    final String provider;

    /** What {@code fi_getname} gave. */
    final byte[] name;

    private final Process process;
    private final PrintStream commands;
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    private final List<String> unclaimed = new ArrayList<>();

    CPeer(Flavour flavour) throws IOException, InterruptedException {
        this(flavour, WeftSide.ANY_PORT);
    }

    CPeer(Flavour flavour, Address bind) throws IOException, InterruptedException {
        build();
        ProcessBuilder builder = new ProcessBuilder(
                PROGRAM,
                flavour.provider(),
                flavour.type().name().toLowerCase(Locale.ROOT),
                bind.host(),
                "" + bind.port());
        builder.environment().putAll(flavour.environment());
        process = builder.redirectErrorStream(true).start();
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
        Thread reader = new Thread(() -> {
            try {
                process.inputReader().lines().forEach(lines::add);
            } finally {
                lines.add(END);
            }
        });
        reader.setDaemon(true);
        reader.start();
        provider = await("provider ");
        name = HexFormat.of().parseHex(await("name "));
    }

    private static synchronized void build() {
        Prerequisites.require(
                Files.exists(Path.of("/usr/include/rdma/fabric.h")) && Files.isExecutable(Path.of("/usr/bin/cc")),
                "this test needs a C compiler and libfabric's headers: install gcc and libfabric-dev");
        if (release == null) {
            run("cc", "-Wall", "-Wextra", "-o", PROGRAM, "src/test/c/libfabric_peer.c", "-lfabric");
            release = run(PROGRAM).strip();
        }
    }

    private static String run(String... command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("cannot run " + List.of(command), e);
        }
    }

    /** Later releases renamed provider {@code net} to {@code tcp}. */
    static boolean isRelease117() {
        build();
        return release.equals("1.17");
    }

    static String nameOf(Address address) {
        return HexFormat.of().formatHex(address.toSocketAddressBytes());
    }

    Address address() {
        return Address.fromSocketAddressBytes("sockets", name);
    }

    void tell(String command) {
        commands.println(command);
    }

    /** Takes the first line that starts so, and returns its rest. Other lines are kept for later calls. */
    String await(String start) throws InterruptedException {
        for (int i = 0; ; i++) {
            if (i == unclaimed.size()) {
                String line = lines.poll(WeftSide.PATIENCE.toSeconds(), TimeUnit.SECONDS);
                assertThat(line)
                        .withFailMessage(() -> "the C peer never printed '" + start + "', only " + unclaimed)
                        .isNotIn(null, END);
                unclaimed.add(line);
            }
            if (unclaimed.get(i).startsWith(start)) {
                return unclaimed.remove(i).substring(start.length());
            }
        }
    }

    /** How the operation with this id ended. */
    String outcome(long id) throws InterruptedException {
        return await("op " + id + " ");
    }

    /** Whether such a line has come that no call has taken. */
    boolean hasPrinted(String start) {
        lines.drainTo(unclaimed);
        return unclaimed.stream().anyMatch(line -> line.startsWith(start));
    }

    /** Keeps libfabric from making progress until the next command. */
    void pause() throws InterruptedException {
        tell("pause");
        await("paused");
    }

    /** Opens a region that holds the payload whose seed is the key. */
    void register(long key, int length) throws InterruptedException {
        tell("register key=" + key + " length=" + length);
        await("registered");
    }

    int regionHash(int offset, int length) throws InterruptedException {
        tell("hash offset=" + offset + " length=" + length);
        return Integer.parseInt(await("hash "));
    }

    void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    @Override
    public void close() {
        kill();
        commands.close();
    }
}
