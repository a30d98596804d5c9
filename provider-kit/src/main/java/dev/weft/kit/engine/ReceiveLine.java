package dev.weft.kit.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Operation;
import dev.weft.kit.match.PostedReceives;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The posted receives of one kind, tagged or not. Most programs get their messages in the order of their receives, so
 * the youngest receives only stand in line. They are filed by tag when a message passes the first of them by.
 *
 * <p>Each place in the line keeps its record for the next receive, so a post stores no reference but the user's.
 */
final class ReceiveLine {
    /** An empty line starts again at its first place once it is this far from it, so that few records are in use. */
    private static final int WARM_PLACES = 64;

    private final PostedReceives<Op> filed = new PostedReceives<>();
    private final Operations operations;
    private final Account account;
    private final Op.Holder holder;
    private @Nullable Op[] places = new Op[4];
    private int mask = places.length - 1;
    private int head;
    private int tail;

    ReceiveLine(Operations operations, Account account, Op.Holder holder) {
        this.operations = operations;
        this.account = account;
        this.holder = holder;
    }

    /** Adds a receive of one buffer, and returns its record. The account must have room. */
    Op append(long tag, long ignore, long source) {
        Op op = places[tail & mask];
        if (op == null || op.isInUse) {
            op = fillPlace();
        }
        tail++;
        account.take();
        operations.reuse(op);
        op.hold(holder);
        op.want(tag, ignore, source);
        return op;
    }

    private Op fillPlace() {
        if (tail - head == places.length) {
            grow();
        }
        int place = tail & mask;
        Op busy = places[place];
        if (busy != null) {
            busy.hasPlace = false;
        }
        Op op = operations.record(account, Operation.RECEIVE, null);
        op.hasPlace = true;
        places[place] = op;
        return op;
    }

    private void grow() {
        @Nullable Op[] more = new Op[2 * places.length];
        for (int i = head; i != tail; i++) {
            more[i & (more.length - 1)] = places[i & mask];
        }
        places = more;
        mask = more.length - 1;
    }

    /** Adds a receive that has a record already. */
    void add(Op receive, long tag, long ignore, long source) {
        fileAll();
        receive.want(tag, ignore, source);
        filed.add(receive);
    }

    private void fileAll() {
        for (; head != tail; head++) {
            filed.add(at(0));
        }
    }

    /** The receive that such a message matches. It stays until it is removed. */
    @Nullable
    Op find(long tag, long source) {
        Op older = filed.find(tag, source);
        if (older != null || head == tail) {
            return older;
        }
        if (at(0).takes(tag, source)) {
            return at(0);
        }
        fileAll();
        return filed.find(tag, source);
    }

    /** How many receives, from the one that {@link #find} has just given, are sure to be the oldest in turn. */
    int countInTurn() {
        return filed.isEmpty() ? tail - head : 1;
    }

    /** The receive that has this many before it in the line. */
    Op at(int position) {
        return requireNonNull(places[(head + position) & mask]);
    }

    /** Removes a receive; or with a count above 1, the first of the line and those behind it. */
    void remove(Op first, int count) {
        if (first.isChained() || first != at(0)) {
            if (!first.isChained()) {
                fileAll();
            }
            filed.remove(first);
            return;
        }
        head += count;
        if (head == tail && (head & mask) >= WARM_PLACES) {
            head = 0;
            tail = 0;
        }
    }

    /** Gives the records back. No receive may be left. */
    void close() {
        for (Op op : places) {
            if (op != null) {
                op.hasPlace = false;
                if (!op.isInUse) {
                    operations.recycle(op);
                }
            }
        }
        Arrays.fill(places, null);
    }
}
