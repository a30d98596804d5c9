package dev.weft.tests;

import static dev.weft.Access.REMOTE_WRITE;
import static dev.weft.Capability.ATOMIC;
import static dev.weft.Capability.RMA;
import static dev.weft.Capability.TAGGED;
import static dev.weft.Capability.TRIGGER;
import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.AtomicOp;
import dev.weft.Atomics;
import dev.weft.Capability;
import dev.weft.DataType;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRange;
import dev.weft.RemoteRegion;
import dev.weft.Rma;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Calls that must throw. With the smallest queues, the use afterwards also shows that no record leaked. */
final class MisuseCases {
    private MisuseCases() {}

    @Rule("1.4")
    @Needs(on = Needs.Scope.ALL)
    static void aRangeMustLieBelowTheLimit(Rig rig, Side a, Side b) {
        ByteBuffer buffer = blank(16).limit(8);
        for (int[] range : new int[][] {{-1, 1}, {0, -1}, {0, 9}, {8, 1}, {Integer.MAX_VALUE, 2}}) {
            refused(() -> a.endpoint().send(a.peer(), buffer, range[0], range[1], null));
            refused(() -> a.endpoint().receive(null, buffer, range[0], range[1], null));
        }
        assertStillUsable(a, b);
    }

    @Rule("1.4")
    @Needs(on = Needs.Scope.ALL)
    static void aReadOnlyBufferCannotReceive(Rig rig, Side a, Side b) {
        ByteBuffer readOnly = blank(8).asReadOnlyBuffer();
        refused(() -> a.endpoint().receive(readOnly, null));
        refused(() -> a.endpoint().receive(null, new ByteBuffer[] {blank(8), readOnly}, null));
        assertStillUsable(a, b);
    }

    @Rule("1.4")
    @Needs(on = Needs.Scope.ALL)
    static void anOversizedInjectNamesTheLimit(Rig rig, Side a, Side b) {
        int limit = rig.info.offer().maxInjectBytes();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a.endpoint().inject(a.peer(), blank(limit + 1)))
                .withMessageContaining(Integer.toString(limit));
        assertStillUsable(a, b);
    }

    @Rule("1.4")
    @Needs(on = Needs.Scope.ALL)
    static void objectsOfDifferentOwnersDoNotMix(Rig rig, Side a, Side b) {
        Domain domain = a.host().domain;
        refused(() -> a.endpoint().send(b.peer(), blank(1), null));
        if (rig.is(EndpointType.MSG)) {
            refused(() -> domain.listen(b.host().domain.openEventQueue()));
        } else {
            refused(() -> domain.openEndpoint(b.host().completions));
            refused(() -> domain.openEndpoint(
                    a.host().options().events(b.host().domain.openEventQueue())));
        }
        assertStillUsable(a, b);
    }

    @Rule("1.4")
    @Needs(on = Needs.Scope.ALL)
    static void aMissingFacetNamesItsCapability(Rig rig, Side a, Side b) {
        Endpoint endpoint = a.endpoint();
        Map.<Capability, Supplier<Object>>of(TAGGED, endpoint::tagged, RMA, endpoint::rma, ATOMIC, endpoint::atomics)
                .forEach((capability, facet) -> {
                    if (rig.has(capability)) {
                        assertThat(facet.get()).isNotNull();
                    } else {
                        assertThatThrownBy(facet::get)
                                .isInstanceOf(UnsupportedOperationException.class)
                                .hasMessageContaining(capability.name());
                    }
                });
        assertThatIllegalStateException().isThrownBy(rig.is(EndpointType.MSG) ? endpoint::peers : endpoint::peer);
    }

    @Rule("1.4")
    @Needs(RMA)
    static void remoteRangesMustSuitTheirBuffers(Rig rig, Side a, Side b) {
        Rma rma = a.endpoint().rma();
        RemoteRegion region = b.host().allocate(64).remote();
        RemoteRange range = new RemoteRange(region, 0, 1);
        List<RemoteRange> tooMany = Collections.nCopies(Rma.MAX_RANGES + 1, range);
        refused(() -> rma.read(a.peer(), region, 0, blank(8).asReadOnlyBuffer(), null));
        refused(() -> rma.read(a.peer(), List.of(range), new ByteBuffer[] {blank(2)}, Options.NONE, null));
        refused(() -> rma.read(a.peer(), List.of(), new ByteBuffer[0], Options.NONE, null));
        refused(() -> rma.write(a.peer(), tooMany, new ByteBuffer[] {blank(tooMany.size())}, 0, Options.NONE, null));
        refused(() -> rma.read(a.peer(), region, 0, blank(8), 0, 8, Options.INJECT, null));
        refused(() -> rma.inject(a.peer(), region, 0, blank(rig.info.offer().maxInjectBytes() + 1)));
        refused(() -> a.host().allocate(-1));
        refused(() -> a.host().domain.register(blank(8).asReadOnlyBuffer(), REMOTE_WRITE));
        refused(() -> a.host().allocate(8).buffer(4, 5));
        assertStillUsable(a, b);
    }

    @Rule("1.4")
    @Needs(ATOMIC)
    static void atomicsMustSuitTheirFormAndType(Rig rig, Side a, Side b) {
        Atomics atomics = a.endpoint().atomics();
        Peer peer = a.peer();
        RemoteRegion region = b.host().allocate(64).remote();
        Options none = Options.NONE;
        DataType type = DataType.INT64;
        for (AtomicOp op : List.of(AtomicOp.READ, AtomicOp.SWAP_IF_EQUAL)) {
            refused(() -> atomics.update(peer, region, 0, op, type, blank(8), none, null));
        }
        for (int bytes : new int[] {7, Atomics.MAX_BYTES + 8}) {
            refused(() -> atomics.update(peer, region, 0, AtomicOp.SUM, type, blank(bytes), none, null));
        }
        refused(() -> atomics.update(peer, region, 0, AtomicOp.BITWISE_OR, DataType.DOUBLE, blank(8), none, null));
        refused(() -> atomics.fetch(peer, region, 0, AtomicOp.SUM, type, blank(8), blank(16), none, null));
        refused(() -> atomics.fetch(peer, region, 0, AtomicOp.SUM, type, null, blank(8), none, null));
        refused(() -> atomics.compare(peer, region, 0, AtomicOp.SUM, type, blank(8), blank(8), blank(8), none, null));
        refused(() -> atomics.compare(
                peer, region, 0, AtomicOp.MASKED_SWAP, type, blank(8), blank(16), blank(8), none, null));
        assertStillUsable(a, b);
    }

    @Rule("1.4")
    @Needs(TRIGGER)
    static void aTriggerMustBeOneCounterOfTheDomain(Rig rig, Side a, Side b) {
        Options foreign = Options.after(b.host().domain.openCounter(), 1);
        refused(() -> a.endpoint().send(a.peer(), blank(1), 0, 1, 0, foreign, null));
        refused(() -> foreign.and(Options.after(a.host().domain.openCounter(), 1)));
        assertStillUsable(a, b);
    }

    private static void refused(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfAny(
                        IllegalArgumentException.class, IndexOutOfBoundsException.class, ReadOnlyBufferException.class);
    }

    private static void assertStillUsable(Side a, Side b) {
        if (a.rig().is(EndpointType.DGRAM)) {
            DatagramCases.deliver(a, b, payload(1, SMALL));
            DatagramCases.deliver(b, a, payload(2, SMALL));
        } else {
            a.reach(b);
            b.reach(a);
        }
    }
}
