package dev.weft.tests.fuzz;

import static dev.weft.tests.fuzz.Target.number;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.weft.Address;
import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.EndpointType;
import dev.weft.kit.memory.AtomicMemory;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.Frame.Kind;
import dev.weft.kit.wire.LibfabricCodec;
import dev.weft.kit.wire.WeftCodec;
import dev.weft.tests.security.Script;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A peer on either wire that mostly behaves, so that a conversation gets somewhere. Now and then it damages a frame,
 * repeats it, cuts it short or answers out of turn.
 */
final class HostilePeer {
    static final Address ADDRESS = ScriptedTransport.ADDRESS;

    private static final int[] LENGTHS = {0, 8, 64, 300, 5000};

    private final FuzzedDataProvider data;
    private final ScriptedLink link;
    private final boolean weft;
    private final Codec codec;
    private final List<Frame> unanswered = new ArrayList<>();
    private int bytesHeard;
    private int lastId;

    HostilePeer(FuzzedDataProvider data, ScriptedLink link) {
        this.data = data;
        this.link = link;
        weft = data.consumeBoolean();
        codec = weft ? WeftCodec.INSTANCE : new LibfabricCodec(true, true);
        link.feed(
                weft
                        ? Script.join(Script.request(0), Script.hello(EndpointType.RDM))
                        : Script.libfabric(Script.REQUEST, new byte[] {1, 0, 0, 1, 0, 0, 0, 7}));
        Target.check(isConnected(), "a good set-up is accepted");
        link.written.reset();
    }

    boolean isConnected() {
        return !link.closed;
    }

    void leave() {
        link.end();
    }

    private boolean rarely() {
        return data.consumeInt(0, 15) == 15;
    }

    void act() {
        listen();
        if (rarely()) {
            link.full = !link.full;
            link.feed(rarely() ? data.consumeBytes(Frame.MAX_HEADER_BYTES) : new byte[0]);
        } else if (!unanswered.isEmpty() && data.consumeBoolean()) {
            Frame heard = unanswered.get(rarely() ? unanswered.size() - 1 : 0);
            if (!rarely()) {
                unanswered.remove(heard);
            }
            send(answerTo(heard));
        } else {
            send(request());
        }
    }

    private void listen() {
        ByteBuffer heard = ByteBuffer.wrap(link.written.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
        try {
            Frame frame = new Frame();
            for (int bytes; (bytes = codec.decode(heard, bytesHeard, heard.limit() - bytesHeard, frame)) > 0; ) {
                bytesHeard += bytes + frame.payloadBytes;
                if (frame.has(Frame.CONFIRM)
                        || List.of(Kind.OFFER, Kind.PULL, Kind.READ, Kind.ATOMIC, Kind.NEED)
                                .contains(frame.kind)) {
                    unanswered.add(frame);
                    frame = new Frame();
                }
            }
        } catch (ProtocolException e) {
            // libfabric's codec keeps state, which a damaged frame has put out of step.
            if (weft) {
                throw new AssertionError("the endpoint sent a malformed frame", e);
            }
        }
    }

    private Frame answerTo(Frame heard) {
        Frame answer = new Frame();
        switch (heard.kind) {
            case OFFER -> {
                answer.reset(Kind.PULL, 0, heard.id);
                answer.length = data.consumeBoolean() ? heard.length : data.pickValue(LENGTHS);
            }
            case PULL -> {
                answer.reset(Kind.BODY, Frame.LAST, heard.id);
                answer.payloadBytes = heard.length;
            }
            case READ, ATOMIC -> {
                answer.reset(Kind.RESULT, Frame.LAST, heard.id);
                answer.payloadBytes = (int) heard.ranges.totalBytes();
            }
            case NEED -> credit(answer);
            default -> answer.reset(Kind.REPLY, 0, heard.id);
        }
        if (rarely()) {
            answer.kind = data.pickValue(Kind.values());
        }
        return answer;
    }

    private void credit(Frame frame) {
        frame.reset(Kind.CREDIT, data.consumeInt(0, 3) * Frame.DRY, 0);
        frame.position = (int) number(data) & Integer.MAX_VALUE;
        frame.length = (int) number(data) & Integer.MAX_VALUE;
    }

    private Frame request() {
        Frame frame = new Frame();
        frame.reset(Kind.MESSAGE, data.consumeInt(0, Frame.TAGGED | Frame.DATA | Frame.CONFIRM), ++lastId);
        frame.tag = data.consumeInt(0, 1);
        int length = data.pickValue(LENGTHS);
        switch (data.consumeInt(0, 9)) {
            case 0, 1, 2 -> frame.payloadBytes = length;
            case 3, 4 -> {
                frame.kind = Kind.OFFER;
                frame.flags |= weft ? 0 : Frame.TAGGED;
                frame.length = length;
            }
            case 5, 6 -> {
                frame.reset(Kind.WRITE, (frame.flags & ~Frame.TAGGED) | Frame.LAST, lastId);
                addRanges(frame, data.consumeInt(0, 4), data.consumeInt(0, 70));
                frame.payloadBytes = (int) frame.ranges.totalBytes();
            }
            case 7 -> {
                frame.reset(weft && rarely() ? Kind.MAP : Kind.READ, 0, lastId);
                addRanges(frame, data.consumeInt(1, 4), data.consumeInt(0, 70));
            }
            case 8 -> {
                frame.reset(Kind.ATOMIC, data.consumeBoolean() ? Frame.FETCH : 0, lastId);
                frame.atomicOp = data.pickValue(AtomicOp.values());
                frame.dataType = data.pickValue(DataType.values());
                addRanges(frame, 1, frame.dataType.bytes() * data.consumeInt(0, 9));
                frame.payloadBytes = AtomicMemory.inputBytes(frame.atomicOp, frame.ranges.length(0));
            }
            default -> {
                credit(frame);
                frame.kind = data.consumeBoolean() ? Kind.CREDIT : Kind.NEED;
            }
        }
        return frame;
    }

    private void addRanges(Frame frame, int count, int length) {
        for (int i = 0; i < count; i++) {
            frame.ranges.add(data.consumeInt(0, 2), data.consumeBoolean() ? 0 : number(data), length);
        }
    }

    /** The payload is not zeros, so that it shows wherever it lands. */
    private void send(Frame frame) {
        ByteBuffer header = ByteBuffer.allocate(Frame.MAX_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        int headerBytes;
        try {
            headerBytes = codec.encode(frame, header, 0);
        } catch (ProtocolException | RuntimeException e) {
            return; // libfabric's wire cannot say it, or not now.
        }
        while (headerBytes > 0 && rarely()) {
            if (data.consumeBoolean()) {
                header.put(data.consumeInt(0, 7), data.consumeByte());
            } else {
                header.putInt(4 * data.consumeInt(0, headerBytes / 4 - 1), (int) number(data));
            }
        }
        byte[] bytes = new byte[headerBytes + frame.payloadBytes];
        Arrays.fill(bytes, (byte) 0x5a);
        header.get(0, bytes, 0, headerBytes);
        if (rarely()) {
            bytes = Arrays.copyOf(bytes, data.consumeInt(0, bytes.length));
        }
        for (int copies = rarely() && bytes.length < 1000 ? data.consumeInt(2, 70) : 1; copies > 0; copies--) {
            link.feed(bytes);
        }
    }
}
