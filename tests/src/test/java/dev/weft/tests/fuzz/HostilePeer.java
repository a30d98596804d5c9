package dev.weft.tests.fuzz;

import static dev.weft.tests.fuzz.Target.number;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.weft.Address;
import dev.weft.EndpointType;
import dev.weft.kit.wire.Frame;
import dev.weft.kit.wire.WeftCodec;
import dev.weft.tests.security.Script;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gets through set-up on either wire, and then sends frames that are shaped well enough to reach the engine. */
final class HostilePeer {
    static final Address ADDRESS = ScriptedTransport.ADDRESS;

    private static final int MAX_PAYLOAD_BYTES = 70_000;

    private final FuzzedDataProvider data;
    private final ScriptedLink link;
    private final boolean weft;
    private final List<Long> idsHeard = new ArrayList<>(List.of(0L, 1L));
    private int bytesHeard;

    HostilePeer(FuzzedDataProvider data, ScriptedLink link) {
        this.data = data;
        this.link = link;
        weft = data.consumeBoolean();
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

    void act() {
        switch (data.consumeInt(0, 7)) {
            case 0 -> link.feed(data.consumeBytes(data.consumeInt(1, 150)));
            case 1 -> {
                link.full = !link.full;
                link.feed(new byte[0]);
            }
            default -> {
                ByteBuffer header = ByteBuffer.allocate(Frame.MAX_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
                int payloadBytes = data.consumeBoolean() ? 0 : length();
                if (weft) {
                    weftHeader(header, payloadBytes);
                } else {
                    libfabricHeader(header, payloadBytes);
                }
                send(header.flip(), payloadBytes);
            }
        }
    }

    /** Its payload is not zeros, so that it shows wherever it lands. Part of it may be left for later. */
    private void send(ByteBuffer header, int payloadBytes) {
        int sentBytes = Math.max(0, Math.min(payloadBytes, MAX_PAYLOAD_BYTES) - (data.consumeInt(0, 7) == 7 ? 3 : 0));
        byte[] frame = new byte[header.remaining() + sentBytes];
        Arrays.fill(frame, (byte) 0x5a);
        header.get(frame, 0, header.remaining());
        for (int copies = sentBytes < 1000 ? data.pickValue(new int[] {1, 1, 1, 2, 70}) : 1; copies > 0; copies--) {
            link.feed(frame);
        }
    }

    private int length() {
        return data.consumeBoolean() ? data.pickValue(new int[] {8, 64, 300, 5000, 70_000}) : (int) number(data);
    }

    private void weftHeader(ByteBuffer out, int payloadBytes) {
        int kind = data.consumeInt(0, Frame.Kind.values().length);
        int flags = data.consumeInt(0, 127);
        int ranges = data.pickValue(new int[] {0, 1, 1, 2, 4});
        int status = data.consumeBoolean() ? 0 : data.consumeInt(0, 7);
        boolean plain = kind == 0 && data.consumeBoolean();
        out.putInt(plain ? (flags & 3) << 8 : kind | flags << 8 | status << 16 | ranges << 24)
                .putInt(payloadBytes);
        for (int i = 0; i < Integer.bitCount(flags & 3); i++) {
            out.putLong(data.consumeInt(0, 1));
        }
        if (!plain) {
            out.putLong(id()).putInt(length()).putInt((int) number(data));
            putRanges(out, ranges, payloadBytes);
        }
    }

    private void libfabricHeader(ByteBuffer out, int payloadBytes) {
        int operation = data.consumeInt(0, 8);
        int flags = data.consumeInt(0, 15);
        int ranges = operation == 2 || operation == 4 ? data.consumeInt(0, 4) : 0;
        out.put((byte) 3).put((byte) operation).putChar((char) flags);
        out.put((byte) data.consumeInt(0, 3)).put((byte) ranges).position(16);
        for (int words = (flags & 1) + (operation == 1 || operation == 5 ? 1 : 0); words > 0; words--) {
            out.putLong(data.consumeInt(0, 1));
        }
        if (operation == 5) {
            out.putLong(length());
        }
        putRanges(out, ranges, payloadBytes);
        out.put(6, (byte) out.position()).putLong(8, (long) out.position() + payloadBytes);
    }

    private void putRanges(ByteBuffer out, int ranges, int payloadBytes) {
        for (int i = 0; i < ranges; i++) {
            out.putLong(number(data))
                    .putLong(data.consumeBoolean() ? payloadBytes / ranges : number(data))
                    .putLong(data.consumeInt(0, 2));
        }
    }

    /** Mostly the id of an operation that the endpoint has sent, which no fuzzer would guess. */
    private long id() {
        ByteBuffer heard = ByteBuffer.wrap(link.written.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
        Frame frame = new Frame();
        try {
            for (int bytes;
                    (bytes = WeftCodec.INSTANCE.decode(heard, bytesHeard, heard.limit() - bytesHeard, frame)) > 0; ) {
                bytesHeard += bytes + frame.payloadBytes;
                if (!idsHeard.contains(frame.id)) {
                    idsHeard.add(frame.id);
                }
            }
        } catch (ProtocolException e) {
            throw new AssertionError("the endpoint sent a malformed frame", e);
        }
        return data.consumeInt(0, 7) == 7 ? number(data) : data.pickValue(idsHeard);
    }
}
