package dev.weft.kit.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MatchingTest {
    private static final long[] MASKS = {0, 0, 0, 1, 6, -1};

    private static final class Receive extends PostedReceives.Entry<Receive> {
        final long tag;
        final long mask;
        final long from;

        Receive(Random random) {
            tag = random.nextInt(8);
            mask = MASKS[random.nextInt(MASKS.length)];
            from = random.nextInt(3);
        }

        boolean takes(Message message) {
            return (tag | mask) == (message.tag | mask) && (from == 0 || from == message.from);
        }
    }

    private static final class Message {
        final UnexpectedMessages.Entry<Message> entry = new UnexpectedMessages.Entry<>(this);
        final long tag;
        final long from;

        Message(long tag, long from) {
            this.tag = tag;
            this.from = from;
        }

        Message(Random random) {
            this(random.nextInt(8), 1 + random.nextInt(2));
        }
    }

    @Property(seed = "7", tries = 300)
    void bothSidesMatchAsAScanInOrderWould(@ForAll long seed) {
        Random random = new Random(seed);
        PostedReceives<Receive> posted = new PostedReceives<>();
        UnexpectedMessages<Message> unexpected = new UnexpectedMessages<>();
        List<Receive> receives = new ArrayList<>();
        List<Message> messages = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            if (random.nextInt(10) == 0 && !receives.isEmpty()) {
                posted.remove(receives.remove(random.nextInt(receives.size())));
            } else if (random.nextInt(4) <= step / 50 % 2 * 2) {
                Receive receive = new Receive(random);
                Message expected =
                        messages.stream().filter(receive::takes).findFirst().orElse(null);
                assertThat(unexpected.find(receive.tag, receive.mask, receive.from))
                        .isSameAs(expected);
                if (messages.remove(expected)) {
                    unexpected.remove(expected.entry);
                } else {
                    receives.add(receive);
                    receive.sequence = step;
                    receive.want(receive.tag, receive.mask, receive.from);
                    posted.add(receive);
                }
            } else {
                Message message = new Message(random);
                Receive expected = receives.stream()
                        .filter(each -> each.takes(message))
                        .findFirst()
                        .orElse(null);
                assertThat(posted.find(message.tag, message.from)).isSameAs(expected);
                if (receives.remove(expected)) {
                    posted.remove(expected);
                } else {
                    messages.add(message);
                    unexpected.add(message.entry, message.tag, message.from);
                }
            }
        }
    }

    @Test
    void pairsThatShareAKeyDoNotMatchEachOther() {
        long tag = Index.key(Index.key(5, 1), 2);
        assertThat(Index.key(tag, 2)).isEqualTo(Index.key(5, 1));
        UnexpectedMessages<Message> unexpected = new UnexpectedMessages<>();
        Message first = new Message(5, 1);
        Message second = new Message(tag, 2);
        unexpected.add(first.entry, first.tag, first.from);
        unexpected.add(second.entry, second.tag, second.from);

        assertThat(unexpected.find(tag, 0, 2)).isSameAs(second);
    }
}
