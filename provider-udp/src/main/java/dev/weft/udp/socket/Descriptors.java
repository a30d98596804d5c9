package dev.weft.udp.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds the descriptor that NIO hides. Only a channel can join the selector, so the socket has to be NIO's. */
final class Descriptors {
    private static final int SO_SNDBUF = 7;
    private static final int SO_PROTOCOL = 38;
    private static final AtomicInteger MARKS = new AtomicInteger();

    private Descriptors() {}

    /** Multicast receivers share a port, so the socket is marked meanwhile by an odd size of its send buffer. */
    static int of(DatagramChannel channel) throws IOException {
        int port = ((InetSocketAddress) channel.getLocalAddress()).getPort();
        int sendBufferBytes = channel.getOption(StandardSocketOptions.SO_SNDBUF);
        int mark = 10_001 + 2 * (MARKS.getAndIncrement() & 0xfff);
        channel.setOption(StandardSocketOptions.SO_SNDBUF, mark);
        try (DirectoryStream<Path> open = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path entry : open) {
                int fd = Integer.parseInt(entry.getFileName().toString());
                // Linux doubles the size that it is given.
                if (Libc.option(fd, Libc.SOL_SOCKET, SO_SNDBUF, 0) == 2 * mark
                        && Libc.option(fd, Libc.SOL_SOCKET, SO_PROTOCOL, 0) == Libc.SOL_UDP
                        && Libc.localPort(fd) == port) {
                    return fd;
                }
            }
        } finally {
            channel.setOption(StandardSocketOptions.SO_SNDBUF, sendBufferBytes);
        }
        throw new IOException("the socket is not among those in /proc/self/fd");
    }
}
