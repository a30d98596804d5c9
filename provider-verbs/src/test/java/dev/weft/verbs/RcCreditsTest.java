package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RcCreditsTest {
    /** One end, with the messages on their way to it. */
    private static final class End {
        final RcCredits credits = new RcCredits();
        final ArrayDeque<Long> coming = new ArrayDeque<>();
        int postedBuffers = RcCredits.FLOOR_SLOTS;
        int unread;
        int unsent;

        void send(End to, boolean update) {
            to.coming.add(credits.send(update));
            assertThat(to.coming.size()).as("messages that need a buffer").isLessThanOrEqualTo(to.postedBuffers);
        }

        boolean step(End peer, int what, Random random) throws ProtocolException {
            if (what == 0 && unsent > 0 && credits.canSend()) {
                if (credits.hasSurplus() && random.nextInt(8) == 0) {
                    credits.surrenderSurplus();
                }
                unsent--;
                send(peer, false);
            } else if (what == 1 && credits.isUpdateDue()) {
                send(peer, true);
            } else if (what == 2 && !coming.isEmpty()) {
                long header = coming.remove();
                credits.receive(header);
                postedBuffers -= RcCredits.surrendered(header);
                if (!RcCredits.isUpdate(header)) {
                    postedBuffers--;
                    unread++;
                }
                if (RcCredits.isStarved(header) && credits.canWiden(4) && random.nextBoolean()) {
                    credits.widen(4);
                    postedBuffers += 4;
                }
            } else if (what == 3 && unread > 0) {
                unread--;
                postedBuffers++;
                credits.consumed();
            } else {
                return false;
            }
            return true;
        }
    }

    @Property(seed = "3", tries = 400)
    void everyMessageFindsABufferAndAnEndThatReadsNothingCanStillSend(@ForAll long seed) throws ProtocolException {
        Random random = new Random(seed);
        End stalled = new End();
        End reader = new End();
        stalled.unsent = 1 + random.nextInt(200);
        reader.unsent = random.nextInt(200);
        for (int i = random.nextInt(1000); i > 0; i--) {
            stalled.step(reader, random.nextInt(4), random);
            reader.step(stalled, random.nextInt(4), random);
        }

        for (boolean moved = true; moved; ) {
            moved = false;
            for (int what = 0; what < 4; what++) {
                moved |= what != 3 && stalled.step(reader, what, random);
                moved |= reader.step(stalled, what, random);
            }
        }

        assertThat(stalled.unsent + reader.unread).isZero();
    }

    @Test
    void aPeerThatSendsBeyondItsCreditIsRefused() throws ProtocolException {
        RcCredits credits = new RcCredits();
        for (int i = 0; i < RcCredits.FLOOR; i++) {
            credits.receive(0);
        }

        assertThatThrownBy(() -> credits.receive(0)).isInstanceOf(ProtocolException.class);
    }
}
