package dev.weft.benchmarks;

import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.LibfabricCodec;
import dev.weft.kit.wire.WeftCodec;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The header of a tagged message, on each wire. */
@SuppressWarnings("NullAway.Init")
public class Frames extends TimedBenchmark {
    /** Whose format it is. */
    public enum Wire {
        WEFT,
        LIBFABRIC
    }

    @Param
    public Wire wire;

    private final ByteBuffer bytes =
            ByteBuffer.allocateDirect(Frame.MAX_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final Frame frame = new Frame();
    private Codec codec;
    private long tag;

    @Setup
    public void prepare() throws ProtocolException {
        codec = wire == Wire.WEFT ? WeftCodec.INSTANCE : new LibfabricCodec(true, true);
        encode();
    }

    @Benchmark
    public int encode() throws ProtocolException {
        return codec.encodeMessage(Frame.TAGGED, tag++, 0, Long.BYTES, bytes, 0);
    }

    @Benchmark
    public int decode() throws ProtocolException {
        return codec.decode(bytes, 0, bytes.capacity(), frame);
    }
}
