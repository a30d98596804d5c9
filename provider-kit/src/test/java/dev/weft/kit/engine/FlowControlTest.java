package dev.weft.kit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Senders and one receiver's budget, with frames that are delayed at random. */
class FlowControlTest {
    private static final int BUDGET_HEADERS = 300;
    private static final int BUDGET_BYTES = 200_000;

    private final Budget budget = new Budget(BUDGET_HEADERS, BUDGET_BYTES);

    private static final class Pair {
        final Credit credit = new Credit();
        final Loan loan;
        final ArrayDeque<Runnable> towardReceiver = new ArrayDeque<>();
        final ArrayDeque<Frame> towardSender = new ArrayDeque<>();
        final ArrayDeque<Integer> held = new ArrayDeque<>();

        Pair(Budget budget) {
            loan = new Loan(budget, () -> {});
            loan.topUpIfLow();
        }

        boolean send(int length, boolean expected) {
            Credit.Way way = credit.hasHeader() ? credit.wayFor(length) : Credit.Way.WAIT;
            if (credit.isAskDue()) {
                ask();
            }
            if (way == Credit.Way.WAIT) {
                return false;
            }
            int cost = way == Credit.Way.EAGER ? Loan.byteCost(length) : 0;
            credit.spendHeader();
            credit.spendBytes(cost);
            towardReceiver.add(() -> arrive(cost, expected));
            return true;
        }

        private void ask() {
            Frame need = new Frame();
            credit.describeAsk(need);
            credit.askSent();
            towardReceiver.add(() -> loan.asked(need));
        }

        private void arrive(int cost, boolean expected) {
            if (expected) {
                loan.pass(1, cost);
            } else {
                assertThat(loan.canHold(cost))
                        .as("a sender that keeps to its credit is never stalled")
                        .isTrue();
                loan.hold(cost);
                held.add(cost);
            }
            loan.topUpIfLow();
        }

        void deliverOne() {
            if (!towardReceiver.isEmpty()) {
                towardReceiver.remove().run();
            }
            if (!towardSender.isEmpty()) {
                credit.receive(towardSender.remove());
                if (credit.isAskDue()) {
                    ask();
                }
            }
            if (loan.isGrantDue()) {
                Frame grant = new Frame();
                loan.describeGrant(grant);
                loan.grantSent();
                towardSender.add(grant);
            }
        }

        void deliverAll() {
            do {
                deliverOne();
            } while (!towardReceiver.isEmpty() || !towardSender.isEmpty());
        }
    }

    @Property(seed = "17", tries = 60)
    void whatIsHeldStaysWithinTheBudgetAndAllOfItReturns(@ForAll long seed) {
        Budget shared = new Budget(BUDGET_HEADERS, BUDGET_BYTES);
        Random random = new Random(seed);
        List<Pair> pairs = Stream.generate(() -> new Pair(shared)).limit(3).toList();
        for (int step = 0; step < 6000; step++) {
            Pair pair = pairs.get(random.nextInt(pairs.size()));
            int action = random.nextInt(20);
            if (action < 9) {
                pair.send(random.nextBoolean() ? 8 : random.nextInt(Codec.EAGER_BYTES), random.nextInt(4) == 0);
            } else if (action < 19) {
                pair.deliverOne();
            } else if (!pair.held.isEmpty()) {
                pair.loan.release(pair.held.remove());
            }
            assertThat(pairs.stream()
                            .mapToInt(each -> Math.max(each.held.size() - Loan.FLOOR_HEADERS, 0))
                            .sum())
                    .isLessThanOrEqualTo(BUDGET_HEADERS);
            assertThat(pairs.stream()
                            .flatMap(each -> each.held.stream())
                            .mapToInt(cost -> cost)
                            .sum())
                    .isLessThanOrEqualTo(BUDGET_BYTES);
        }
        for (Pair pair : pairs) {
            pair.deliverAll();
            pair.loan.close();
            pair.held.forEach(pair.loan::release);
        }
        assertThat(shared.freeHeaders).isEqualTo(BUDGET_HEADERS);
        assertThat(shared.freeBytes).isEqualTo(BUDGET_BYTES);
    }

    @Test
    void moreCreditThanAFrameCanHoldIsNotReturnedAsANegativeNumber() {
        Credit credit = new Credit();
        Frame frame = new Frame();
        frame.reset(Frame.Kind.CREDIT, Frame.RETURN, 0);
        frame.position = Integer.MAX_VALUE;
        credit.receive(frame);
        credit.receive(frame);
        credit.describeAsk(frame);
        assertThat(frame.position).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void peersThatHaveGoneIdleLeaveTheBudgetToALateOne() {
        Budget large = new Budget(65_536, 32 << 20);
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            Pair busy = new Pair(large);
            pairs.add(busy);
            for (int sent = 0; sent < 3000; sent++) {
                busy.send(30_000, true);
                busy.deliverAll();
            }
            pairs.forEach(Pair::deliverAll);
        }
        Pair late = new Pair(large);
        pairs.add(late);
        for (int i = 0; i < 70_000; i++) {
            late.send(1024, false);
            if (i % 50 == 0) {
                pairs.forEach(Pair::deliverAll);
            }
            late.deliverAll();
        }
        assertThat(late.held).hasSize(65_536 + Loan.FLOOR_HEADERS);
        assertThat(late.held.stream().filter(cost -> cost > 0)).hasSize((32 << 20) / 1024);
    }

    @Test
    void aFloodTakesTheWholeBudgetAndStarvesNobody() {
        Pair flooder = new Pair(budget);
        Pair other = new Pair(budget);
        for (int i = 0; i < 2000; i++) {
            flooder.send(5000, false);
            flooder.deliverAll();
        }
        assertThat(flooder.held).hasSizeBetween(BUDGET_HEADERS, BUDGET_HEADERS + Loan.FLOOR_HEADERS);

        int sent = 0;
        for (int i = 0; i < 2000; i++) {
            sent += other.send(5000, true) ? 1 : 0;
            other.deliverAll();
        }
        assertThat(sent)
                .as("all but the first, which waits to hear that there are no bytes")
                .isEqualTo(1999);
    }
}
