package dev.weft.kit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReceiveLineTest {
    private record Posted(Op op, long tag, long mask, long from) {
        boolean takes(long messageTag, long source) {
            return (tag | mask) == (messageTag | mask) && (from == 0 || from == source);
        }
    }

    /** Records are read late and out of order, so that places are often still in use when their turn comes. */
    @Property(seed = "11", tries = 200)
    void matchesAsAScanInOrderWouldAndNeverLendsARecordTwice(@ForAll long seed) {
        Random random = new Random(seed);
        int tags = 1 + random.nextInt(3);
        int rarity = 1 << random.nextInt(9);
        Operations operations = new Operations();
        Account account = new Account(null, Tally.NONE, Integer.MAX_VALUE);
        ReceiveLine line = new ReceiveLine(operations, account, null);
        List<Posted> posted = new ArrayList<>();
        List<Op> unread = new ArrayList<>();
        for (int step = 0; step < 1200; step++) {
            long tag = random.nextInt(rarity) == 0 ? random.nextInt(tags) : 0;
            if (random.nextInt(3) == 0 && !unread.isEmpty()) {
                operations.recycle(unread.remove(random.nextInt(unread.size())));
            } else if (random.nextInt(4 * rarity) == 0 && !posted.isEmpty()) {
                Op cancelled = posted.remove(random.nextInt(posted.size())).op();
                line.remove(cancelled, 1);
                unread.add(cancelled);
            } else if (random.nextInt(8) < (step / 200 % 2 == 0 ? 7 : 1)) {
                long mask = random.nextInt(2 * rarity) == 0 ? 1 : 0;
                long from = random.nextInt(rarity) == 0 ? random.nextInt(3) : 0;
                Op op;
                if (random.nextInt(4 * rarity) == 0) {
                    op = operations.acquire(account, Operation.RECEIVE, null);
                    line.add(op, tag, mask, from);
                } else {
                    op = line.append(tag, mask, from);
                }
                assertThat(unread.contains(op) || posted.stream().anyMatch(each -> each.op() == op))
                        .isFalse();
                posted.add(new Posted(op, tag, mask, from));
            } else {
                Posted expected = posted.stream()
                        .filter(each -> each.takes(tag, 1))
                        .findFirst()
                        .orElse(null);
                assertThat(line.find(tag, 1)).isSameAs(expected == null ? null : expected.op());
                if (expected != null) {
                    int count = Math.min(1 + random.nextInt(2), line.countInTurn());
                    if (count == 2) {
                        assertThat(line.at(1)).isSameAs(posted.get(1).op());
                        unread.add(posted.remove(1).op());
                    }
                    posted.remove(expected);
                    line.remove(expected.op(), count);
                    unread.add(expected.op());
                }
            }
        }
    }
}
