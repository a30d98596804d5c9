package dev.weft.benchmarks.peers;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/**
 * Netty's epoll transport, with its event loop on the measuring thread. A message is its length and its bytes; each is
 * one write, and a window is one flush.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A void promise reports to the handler.
final class NettyMessenger implements Messenger {
    private static final int READ_BYTES = 256 * 1024;

    /** Above this a payload is sent from where it lies. */
    private static final int MAX_COPIED_BYTES = 1024;

    private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), EpollIoHandler.newFactory());
    private final CompletableFuture<Channel> connected = new CompletableFuture<>();
    private final boolean blocks;
    private final ByteBuf out;
    private final ByteBuf in;
    private final Channel channel;
    private int due;

    NettyMessenger(Seat seat, boolean blocks) throws IOException {
        this.blocks = blocks;
        out = Unpooled.wrappedBuffer(seat.out());
        in = Unpooled.wrappedBuffer(seat.in());
        InetAddress loopback = InetAddress.getLoopbackAddress();
        if (seat.leads()) {
            int port = Integer.parseInt(seat.trade(""));
            await(new Bootstrap()
                    .group(loop)
                    .channel(EpollSocketChannel.class)
                    .handler(new Reader())
                    .connect(loopback, port));
        } else {
            Channel listener = await(new ServerBootstrap()
                    .group(loop)
                    .channel(EpollServerSocketChannel.class)
                    .childHandler(new Reader())
                    .bind(loopback, 0));
            seat.trade(Integer.toString(((InetSocketAddress) listener.localAddress()).getPort()));
        }
        while (!connected.isDone()) {
            poll();
        }
        channel = connected.join();
    }

    private Channel await(ChannelFuture future) {
        while (!future.isDone()) {
            poll();
        }
        return future.syncUninterruptibly().channel();
    }

    @Override
    public void expect(int count, int bytes) {
        due += count;
    }

    @Override
    public void send(int count, int bytes) {
        boolean copies = bytes <= MAX_COPIED_BYTES;
        for (int i = 0; i < count; i++) {
            ByteBuf head = channel.alloc()
                    .directBuffer(Integer.BYTES + (copies ? bytes : 0))
                    .writeInt(bytes);
            channel.write(copies ? head.writeBytes(out, 0, bytes) : head, channel.voidPromise());
            if (!copies) {
                channel.write(out.retainedSlice(0, bytes), channel.voidPromise());
            }
        }
        channel.flush();
    }

    @Override
    public void drain() {
        while (due > 0) {
            if (blocks) {
                loop.run(0);
            } else {
                poll();
            }
        }
    }

    @Override
    public void poll() {
        loop.runNow();
    }

    /** Copies straight out of each read, with no buffer for partial messages. */
    private final class Reader extends ChannelInboundHandlerAdapter {
        private int lengthBytesRead;
        private int length;
        private int filled;

        @Override
        public void channelActive(ChannelHandlerContext context) {
            context.channel()
                    .config()
                    .setAllocator(PooledByteBufAllocator.DEFAULT)
                    .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_BYTES));
            connected.complete(context.channel());
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf read = (ByteBuf) message;
            while (read.isReadable()) {
                if (lengthBytesRead == 0 && read.isReadable(Integer.BYTES)) {
                    length = read.readInt();
                    lengthBytesRead = Integer.BYTES;
                } else if (lengthBytesRead < Integer.BYTES) {
                    length = length << Byte.SIZE | read.readUnsignedByte();
                    lengthBytesRead++;
                } else {
                    copyPayload(read);
                }
            }
            read.release();
        }

        private void copyPayload(ByteBuf read) {
            int bytes = Math.min(read.readableBytes(), length - filled);
            read.readBytes(in, filled, bytes);
            filled += bytes;
            if (filled == length) {
                filled = 0;
                lengthBytesRead = 0;
                due--;
            }
        }
    }
}
