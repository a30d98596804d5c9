package dev.weft.shm;

import static java.util.Objects.requireNonNull;

import dev.weft.FabricException;
import dev.weft.kit.link.SharedFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The user's private directory of sockets, rings and regions. A file's name starts with its maker's process id, by which
 * what a killed process left is found and deleted. Thread-safe.
 */
final class ShmDirectory implements SharedFiles {
    private static final String SOCKET = ".sock";
    private static final Pattern MEMORY_NAME = Pattern.compile("[0-9]{1,10}-[0-9a-f]{16}\\.mem");
    private static final Pattern FRESH_NAME = Pattern.compile("([0-9]{1,10})-[0-9a-f]{16}\\.(?:mem|sock)");
    private static final int OTHERS_BITS = 077;
    private static final byte[] ZEROS = new byte[64 << 10];
    private static final long SWEEP_INTERVAL_NS = TimeUnit.SECONDS.toNanos(1);

    /** A socket refuses connections between its bind and its listen too, so a young one may be alive. */
    private static final Duration YOUNG = Duration.ofSeconds(2);

    private final Path parent;
    private long sweptNs = System.nanoTime() - SWEEP_INTERVAL_NS;

    ShmDirectory(Path parent) {
        this.parent = parent;
    }

    static String freshName() {
        return ProcessHandle.current().pid() + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    /** Made and checked at each use: an administrator's clean-up may delete it, and another user may then take its name. */
    private Path path() {
        long user = userId();
        Path path = parent.resolve("weft-" + user);
        try {
            if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                create(path);
            }
            Map<String, Object> found =
                    Files.readAttributes(path, "unix:uid,mode,isDirectory", LinkOption.NOFOLLOW_LINKS);
            if (!Boolean.TRUE.equals(found.get("isDirectory"))
                    || !Integer.valueOf((int) user).equals(found.get("uid"))
                    || ((Integer) requireNonNull(found.get("mode")) & OTHERS_BITS) != 0) {
                throw new FabricException(
                        path + " is not a directory private to this user: remove it, or set " + ShmProvider.DIR);
            }
            return path;
        } catch (IOException | UnsupportedOperationException e) {
            throw new FabricException("cannot use " + path + ": " + e, e);
        }
    }

    private static void create(Path path) throws IOException {
        try {
            Files.createDirectory(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (FileAlreadyExistsException e) {
            // Another process was quicker. Whose it is gets checked either way.
        }
    }

    private static long userId() {
        try {
            return Integer.toUnsignedLong((Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
        } catch (IOException | UnsupportedOperationException e) {
            throw new FabricException("shared memory needs Linux's /proc: " + e, e);
        }
    }

    Path socket(String name) {
        return path().resolve(name + SOCKET);
    }

    /** The path for a new socket, cleared of one that a dead process left under that name. */
    Path vacateSocket(String name) throws IOException {
        sweep();
        Path path = socket(name);
        if (Files.exists(path) && isDeadSocket(path)) {
            Files.deleteIfExists(path);
        }
        return path;
    }

    private static boolean isDeadSocket(Path path) {
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            probe.configureBlocking(false);
            probe.connect(UnixDomainSocketAddress.of(path));
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    private synchronized void sweep() throws IOException {
        if (System.nanoTime() - sweptNs < SWEEP_INTERVAL_NS) {
            return;
        }
        sweptNs = System.nanoTime();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(path())) {
            for (Path file : files) {
                try {
                    if (isLeftOver(file)) {
                        Files.delete(file);
                    }
                } catch (NoSuchFileException e) {
                    // Its owner, or another sweep, was quicker.
                }
            }
        }
    }

    // A process in another container has an id that means nothing here. Its sockets still answer, and deleting
    // its memory files only makes a dial start again or a region go by frames.
    private static boolean isLeftOver(Path file) throws IOException {
        String name = String.valueOf(file.getFileName());
        Matcher fresh = FRESH_NAME.matcher(name);
        if (fresh.matches()) {
            return ProcessHandle.of(Long.parseLong(fresh.group(1))).isEmpty()
                    && (!name.endsWith(SOCKET) || isDeadSocket(file));
        }
        boolean young = Files.getLastModifiedTime(file).toMillis() > System.currentTimeMillis() - YOUNG.toMillis();
        return name.endsWith(SOCKET) && !young && isDeadSocket(file);
    }

    @Override
    public long freeBytes() throws IOException {
        sweep();
        return path().toFile().getUsableSpace();
    }

    /** Writing the zeros is what reserves the space. A hole would become a fault at the first touch of a full system. */
    @Override
    public Path create(long sizeBytes) throws IOException {
        Path file = Files.createFile(
                path().resolve(freshName() + ".mem"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            for (long left = sizeBytes; left > 0; left -= ZEROS.length) {
                out.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
            }
            return file;
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw new FabricException(
                    "cannot reserve " + sizeBytes + " bytes for " + file + ": " + parent + " has "
                            + parent.toFile().getUsableSpace() + " of its "
                            + parent.toFile().getTotalSpace() + " bytes free ("
                            + e.getMessage() + "); enlarge it, or set " + ShmProvider.DIR,
                    e);
        }
    }

    @Override
    public Path find(String name) throws IOException {
        if (!MEMORY_NAME.matcher(name).matches()) {
            throw new ProtocolException("the peer named a file that is not shared memory");
        }
        return path().resolve(name);
    }
}
