package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Completion;
import dev.weft.FabricException;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One operation, which is also its context. It checks the rules that hold for every completion. */
final class Op {
    /** A copy of a {@link Completion}. */
    record Result(
            Operation operation,
            Status status,
            @Nullable FabricException cause,
            int length,
            int messageLength,
            int offset,
            long tag,
            OptionalLong data,
            long value,
            @Nullable Peer peer) {
        static Result copyOf(Completion c) {
            Result result = new Result(
                    c.operation(),
                    c.status(),
                    c.cause(),
                    c.length(),
                    c.messageLength(),
                    c.offset(),
                    c.tag(),
                    c.hasData() ? OptionalLong.of(c.data()) : OptionalLong.empty(),
                    c.value(),
                    c.peer());
            check(c.ok() == (c.cause() == null), "1.5: a cause goes with a failure, and only with one", result);
            check(c.ok() || c.status() == Status.TRUNCATED || c.length() == 0, "1.5: a failure moves no bytes", result);
            check(c.hasData() || c.data() == 0, "2.1: data that was not sent", result);
            return result;
        }
    }

    private final Rig rig;
    private final List<Result> messages = new ArrayList<>();
    private boolean quiet;
    private boolean receivesMany;
    private Consumer<Result> hook = result -> {};
    private volatile @Nullable Result result;

    Op(Rig rig) {
        this.rig = rig;
    }

    /** Notes whether these options ask for no completion, and returns them. */
    Options with(Options options) {
        quiet = options.has(Options.QUIET.and(Options.INJECT));
        return options;
    }

    Op receivingMany() {
        receivesMany = true;
        return this;
    }

    /** Runs inside the handler, which is the earliest that a program could act on the completion. */
    Op whenDone(Consumer<Result> action) {
        hook = action;
        return this;
    }

    void complete(Result next) {
        check(result == null, "1.1: an operation completed twice", next);
        check(!quiet || next.status() != Status.OK, "1.5: a success that asked for no completion made one", next);
        if (receivesMany && next.operation() == Operation.RECEIVE) {
            messages.add(next);
        } else {
            result = next;
            hook.accept(next);
        }
    }

    boolean isDone() {
        return result != null;
    }

    boolean owesCompletion() {
        return !quiet && result == null;
    }

    /** The messages that a multi-receive has reported so far. */
    List<Result> messages() {
        return messages;
    }

    Result await() {
        return rig.await("a completion (1.1)", () -> result);
    }

    Result ok() {
        return endsAs(Status.OK);
    }

    Result endsAs(Status... allowed) {
        Result ended = await();
        if (!List.of(allowed).contains(ended.status())) {
            throw new AssertionError("expected " + List.of(allowed) + ", not " + ended, ended.cause());
        }
        return ended;
    }

    void staysPending() {
        rig.settle();
        assertThat(result).as("the completion of an operation that must wait").isNull();
    }

    private static void check(boolean holds, String broken, Result result) {
        if (!holds) {
            throw new AssertionError("rule " + broken + ": " + result);
        }
    }
}
