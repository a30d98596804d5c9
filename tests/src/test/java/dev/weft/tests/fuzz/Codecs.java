package dev.weft.tests.fuzz;

import static dev.weft.tests.fuzz.Target.check;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.LibfabricCodec;
import dev.weft.kit.wire.WeftCodec;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Both codecs, on raw bytes. Each header is offered a byte at a time, in a buffer that ends where the offer does. */
final class Codecs {
    private Codecs() {}

    static void run(FuzzedDataProvider data) {
        Codec codec = data.consumeBoolean() ? WeftCodec.INSTANCE : new LibfabricCodec(true, data.consumeBoolean());
        ByteBuffer in = ByteBuffer.wrap(data.consumeRemainingAsBytes());
        Frame frame = new Frame();
        try {
            for (int at = 0, available = 0; at + available <= in.limit(); available++) {
                int bytes =
                        codec.decode(in.slice(0, at + available).order(ByteOrder.LITTLE_ENDIAN), at, available, frame);
                check(bytes == 0 ? available < Frame.MAX_HEADER_BYTES : bytes == available, "a header ends once whole");
                if (bytes > 0) {
                    check(
                            (frame.payloadBytes | frame.length | frame.position | frame.ranges.totalBytes()) >= 0
                                    && frame.ranges.totalBytes() <= Integer.MAX_VALUE,
                            "lengths fit a buffer");
                    at += bytes;
                    available = 0;
                }
            }
        } catch (ProtocolException refused) {
            // As it should.
        }
    }
}
