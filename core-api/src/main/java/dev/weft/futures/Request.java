package dev.weft.futures;

import static java.util.Objects.requireNonNull;

import dev.weft.AtomicOp;
import dev.weft.Completion;
import dev.weft.DataType;
import dev.weft.Endpoint;
import dev.weft.Envelope;
import dev.weft.FabricException;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.RemoteRegion;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation that can be posted now or later. It fixes its buffers' ranges when it is made.
 *
 * @param peer the target, or a receive's source
 * @param post given the endpoint and a context, returns whether the endpoint took it
 * @param result what a successful completion yields
 */
record Request<T>(
        @Nullable Peer peer,
        boolean receives,
        BiPredicate<Endpoint, Object> post,
        Function<Completion, @Nullable T> result) {

    static Request<Void> send(Peer peer, ByteBuffer buffer) {
        int offset = buffer.position();
        int length = buffer.remaining();
        return toward(peer, (endpoint, context) -> endpoint.send(peer, buffer, offset, length, context));
    }

    static Request<Void> send(Peer peer, ByteBuffer buffer, long tag) {
        int offset = buffer.position();
        int length = buffer.remaining();
        return toward(peer, (endpoint, context) -> endpoint.tagged().send(peer, buffer, offset, length, tag, context));
    }

    static Request<Envelope> receive(@Nullable Peer source, ByteBuffer buffer) {
        int offset = buffer.position();
        int length = buffer.remaining();
        return from(source, (endpoint, context) -> endpoint.receive(source, buffer, offset, length, context));
    }

    static Request<Envelope> receive(@Nullable Peer source, ByteBuffer buffer, long tag, long ignore) {
        int offset = buffer.position();
        int length = buffer.remaining();
        return from(
                source,
                (endpoint, context) -> endpoint.tagged().receive(source, buffer, offset, length, tag, ignore, context));
    }

    static Request<Void> read(Peer peer, RemoteRegion region, long at, ByteBuffer buffer) {
        int offset = buffer.position();
        int length = buffer.remaining();
        return toward(
                peer,
                (endpoint, context) ->
                        endpoint.rma().read(peer, region, at, buffer, offset, length, Options.NONE, context));
    }

    static Request<Void> write(Peer peer, RemoteRegion region, long at, ByteBuffer buffer) {
        int offset = buffer.position();
        int length = buffer.remaining();
        return toward(
                peer,
                (endpoint, context) ->
                        endpoint.rma().write(peer, region, at, buffer, offset, length, 0, Options.NONE, context));
    }

    static Request<Long> fetchAdd(Peer peer, RemoteRegion region, long at, long addend) {
        return fetching(peer, (endpoint, context) -> endpoint.atomics().fetchAdd(peer, region, at, addend, context));
    }

    static Request<Long> compareSwap(Peer peer, RemoteRegion region, long at, long expected, long replacement) {
        return fetching(
                peer,
                (endpoint, context) ->
                        endpoint.atomics().compareSwap(peer, region, at, expected, replacement, context));
    }

    static Request<Void> update(
            Peer peer, RemoteRegion region, long at, AtomicOp op, DataType type, ByteBuffer operands) {
        ByteBuffer in = fixed(operands);
        return toward(
                peer,
                (endpoint, context) ->
                        endpoint.atomics().update(peer, region, at, op, type, in, Options.NONE, context));
    }

    static Request<Void> fetch(
            Peer peer,
            RemoteRegion region,
            long at,
            AtomicOp op,
            DataType type,
            @Nullable ByteBuffer operands,
            ByteBuffer results) {
        ByteBuffer in = operands == null ? null : fixed(operands);
        ByteBuffer out = fixed(results);
        return toward(
                peer,
                (endpoint, context) ->
                        endpoint.atomics().fetch(peer, region, at, op, type, in, out, Options.NONE, context));
    }

    static Request<Void> compare(
            Peer peer,
            RemoteRegion region,
            long at,
            AtomicOp op,
            DataType type,
            ByteBuffer operands,
            ByteBuffer comparands,
            ByteBuffer results) {
        ByteBuffer in = fixed(operands);
        ByteBuffer against = fixed(comparands);
        ByteBuffer out = fixed(results);
        return toward(
                peer,
                (endpoint, context) -> endpoint.atomics()
                        .compare(peer, region, at, op, type, in, against, out, Options.NONE, context));
    }

    /** What a completion that is not {@link Completion#ok()} means. */
    static OperationException failure(Completion done) {
        FabricException cause = done.cause();
        return new OperationException(
                done.status(), cause == null ? done.status().description() : "" + cause.getMessage(), cause);
    }

    private static ByteBuffer fixed(ByteBuffer buffer) {
        return buffer.duplicate().order(buffer.order());
    }

    private static Request<Void> toward(Peer peer, BiPredicate<Endpoint, Object> post) {
        return new Request<>(requireNonNull(peer, "peer"), false, post, done -> null);
    }

    private static Request<Long> fetching(Peer peer, BiPredicate<Endpoint, Object> post) {
        return new Request<>(requireNonNull(peer, "peer"), false, post, Completion::value);
    }

    private static Request<Envelope> from(@Nullable Peer source, BiPredicate<Endpoint, Object> post) {
        return new Request<>(
                source,
                true,
                post,
                done -> new Envelope(
                        requireNonNull(done.peer()),
                        done.tag(),
                        done.length(),
                        done.hasData() ? OptionalLong.of(done.data()) : OptionalLong.empty()));
    }
}
