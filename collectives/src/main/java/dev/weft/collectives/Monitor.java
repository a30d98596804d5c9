package dev.weft.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Completion;
import dev.weft.CompletionHandler;
import dev.weft.CompletionQueue;
import dev.weft.Endpoint;
import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a group's completions, and learns of failures. A receive stands posted for each neighbour's notices. It fails if
 * the neighbour dies; an empty notice only ends a sleep; any other says which collective the neighbour gave up, and why. A rank
 * that gives up tells its own neighbours, so the news reaches every rank in a logarithmic number of steps.
 */
final class Monitor {
    private static final long NOTICE_TAG = 1;
    private static final Duration LONG_WAIT = Duration.ofHours(1);

    /** Collectives that only use mailboxes would otherwise never drive the endpoint. */
    private static final int CALLS_PER_POLL = 256;

    private record Watch(Member member, ByteBuffer notice) {}

    private final Endpoint endpoint;
    private final CompletionQueue completions;
    private final CompletionHandler handler = this::handle;
    private final int maxNoticeBytes;
    private final List<Member> neighbours = new ArrayList<>();
    private int outstanding;

    /** The number of the collective that is running, or else of the next. */
    private long call;

    /** The first collective that a neighbour gave up. It did all of its part in the earlier ones, so they go on. */
    private long doomedCall = Long.MAX_VALUE;

    private String doom = "";
    private volatile @Nullable FabricException failure;

    Monitor(Endpoint endpoint) {
        this.endpoint = endpoint;
        completions = endpoint.completions();
        maxNoticeBytes = endpoint.domain().info().offer().maxInjectBytes();
    }

    void watch(Member neighbour) {
        neighbours.add(neighbour);
        post(new Watch(neighbour, ByteBuffer.allocate(maxNoticeBytes)));
    }

    private void post(Watch watch) {
        if (!endpoint.tagged().receive(watch.member.peer, watch.notice, NOTICE_TAG, 0, watch)) {
            throw new IllegalStateException("the receive limit leaves no room for " + watch.member);
        }
    }

    /** Starts the next collective, and returns its number. */
    long begin() {
        check();
        if (call % CALLS_PER_POLL == 0) {
            poll();
            check();
        }
        return call;
    }

    void end() {
        call++;
    }

    /** Counts a transfer that was posted with its member as the context. */
    void expectCompletion() {
        outstanding++;
    }

    void awaitCompletions() throws InterruptedException {
        while (outstanding > 0) {
            sleep();
        }
    }

    /** Waits for a completion, a notice or room. */
    void sleep() throws InterruptedException {
        sleep(LONG_WAIT);
    }

    void sleep(Duration timeout) throws InterruptedException {
        completions.await(handler, timeout);
        check();
    }

    void poll() {
        completions.poll(handler);
    }

    /** Throws the first failure, if there has been one. */
    private void check() {
        if (call >= doomedCall) {
            fail(new FabricException(doom));
        }
        FabricException first = failure;
        if (first != null) {
            throw new FabricException("" + first.getMessage(), first);
        }
    }

    /** Records a failure, unless there is an earlier one, and ends a sleep. Any thread may call it. */
    void fail(FabricException cause) {
        if (failure == null) {
            failure = cause;
            completions.wakeup();
        }
    }

    /** Ends a neighbour's sleep. A notice that finds no room is dropped, since such sleeps are bounded. */
    void wake(Member neighbour) {
        endpoint.tagged().inject(neighbour.peer, Call.UNUSED, NOTICE_TAG);
    }

    /** Tells the neighbours of the failure. One that misses it sees this endpoint close. */
    void spreadFailure() {
        FabricException first = failure;
        if (first != null) {
            ByteBuffer reason = ByteBuffer.allocate(maxNoticeBytes).putLong(call);
            UTF_8.newEncoder().encode(CharBuffer.wrap("" + first.getMessage()), reason, true); // As much as fits.
            reason.flip();
            for (Member neighbour : neighbours) {
                if (neighbour.peer.route().isPresent()) {
                    endpoint.tagged().inject(neighbour.peer, reason, NOTICE_TAG);
                }
            }
        }
    }

    private void handle(Completion done) {
        Object context = done.context();
        if (context instanceof Member member) {
            outstanding--;
            if (call >= doomedCall) {
                return; // The reason is known, and this may only follow from it.
            }
            if (done.status() == Status.TRUNCATED
                    || (done.ok() && done.operation() == Operation.RECEIVE && done.data() != member.expected)) {
                fail(member.disagrees());
            } else if (!done.ok()) {
                fail(done.status() == Status.PEER_CLOSED ? member.leftEarly() : member.failed(done));
            }
        } else if (context instanceof Watch watch) {
            notice(watch, done);
        }
    }

    private void notice(Watch watch, Completion done) {
        if (done.status() == Status.PEER_CLOSED) {
            watch.member.left = true;
        } else if (!done.ok()) {
            fail(watch.member.failed(done));
        } else if (done.length() < Long.BYTES) {
            post(watch);
        } else {
            watch.member.left = true;
            if (watch.notice.getLong(0) < doomedCall) {
                doomedCall = watch.notice.getLong(0);
                doom = UTF_8.decode(watch.notice.slice(Long.BYTES, done.length() - Long.BYTES))
                        .toString();
            }
        }
    }
}
