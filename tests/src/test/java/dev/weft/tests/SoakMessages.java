package dev.weft.tests;

import static dev.weft.tests.SoakNode.check;

import dev.weft.ClaimedMessage;
import dev.weft.Completion;
import dev.weft.Endpoint;
import dev.weft.Operation;
import dev.weft.Options;
import dev.weft.Status;
import dev.weft.TaggedReceiver;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A node's two streams of numbered messages to each peer, one plain and one tagged. Receives are checked in the order
 * posted, which is the order of matching, so a message that is lost, doubled or out of order shows.
 */
final class SoakMessages {
    /** The sender's index and life, the message's number and its length. */
    private static final int HEADER_BYTES = 16;

    private static final int WINDOW = 4;
    private static final int MAX_INJECT_BYTES = 256;
    private static final List<Options> OPTIONS = List.of(
            Options.NONE,
            Options.NONE,
            Options.INJECT,
            Options.INJECT.and(Options.DATA),
            Options.DATA,
            Options.TRANSMIT_COMPLETE,
            Options.DELIVERY_COMPLETE);

    private final SoakNode node;
    private final Endpoint endpoint;
    private final Random random;

    SoakMessages(SoakNode node) {
        this.node = node;
        endpoint = node.endpoint;
        random = node.random;
    }

    List<Runnable> posters() {
        List<Runnable> posters = new ArrayList<>();
        for (boolean tagged : new boolean[] {false, true}) {
            posters.add(new Receiver(tagged));
            node.others.forEach(other -> posters.add(new Sender(other, tagged)));
        }
        return posters;
    }

    private ByteBuffer[] halves(ByteBuffer buffer) {
        return Payloads.split(buffer, random.nextInt(buffer.limit()));
    }

    private final class Sender implements Runnable {
        private final SoakNode.Other to;
        private final boolean tagged;
        private int number;
        private int inFlight;

        Sender(SoakNode.Other to, boolean tagged) {
            this.to = to;
            this.tagged = tagged;
        }

        @Override
        public void run() {
            for (int i = 0; i < WINDOW && inFlight < WINDOW; i++) {
                if (random.nextInt(100) == 0) {
                    post(context -> endpoint.flush(to.peer, context), node.borrow(0));
                } else if (send()) {
                    number++;
                }
            }
        }

        private boolean send() {
            Options options = random.nextInt(100) == 0 ? Options.FENCE : OPTIONS.get(random.nextInt(OPTIONS.size()));
            boolean inject = options.has(Options.INJECT);
            int length = HEADER_BYTES + node.someSize((inject ? MAX_INJECT_BYTES : SoakNode.MAX_BYTES) - HEADER_BYTES);
            ByteBuffer message = node.borrow(length)
                    .putInt(node.index)
                    .putInt(node.life)
                    .putInt(number)
                    .putInt(length);
            Payloads.fill(message, number + node.life).rewind();
            boolean vectored = random.nextInt(8) == 0;
            Predicate<Object> call = context -> {
                if (vectored) {
                    return tagged
                            ? endpoint.tagged().send(to.peer, halves(message), number, number, options, context)
                            : endpoint.send(to.peer, halves(message), number, options, context);
                }
                return tagged
                        ? endpoint.tagged().send(to.peer, message, 0, length, number, number, options, context)
                        : endpoint.send(to.peer, message, 0, length, number, options, context);
            };
            if (inject) {
                node.giveBack(message);
                return call.test(null);
            }
            return post(call, message);
        }

        private boolean post(Predicate<Object> call, ByteBuffer buffer) {
            int life = to.life;
            boolean accepted = node.post(call, completion -> {
                inFlight--;
                node.giveBack(buffer);
                if (!completion.ok()) {
                    to.blame(life, "a send failed: " + completion.cause());
                }
            });
            if (accepted) {
                inFlight++;
            } else {
                node.giveBack(buffer);
            }
            return accepted;
        }
    }

    /** One posted buffer, and the messages in it. */
    static final class Slot implements Consumer<Completion> {
        private final ByteBuffer buffer;
        private final List<Op.Result> messages = new ArrayList<>();
        private boolean many;
        private boolean ended;

        private Slot(ByteBuffer buffer) {
            this.buffer = buffer;
        }

        boolean isPart(Completion completion) {
            return many && completion.operation() == Operation.RECEIVE;
        }

        // A receive whose sender has died leaves a gap, for which the next message is checked.
        @Override
        public void accept(Completion completion) {
            check(completion.status() != Status.TRUNCATED, "a message is longer than any that was sent");
            ended = !isPart(completion);
            if (completion.ok() && completion.operation() == Operation.RECEIVE) {
                messages.add(Op.Result.copyOf(completion));
            }
        }
    }

    private final class Receiver implements Runnable {
        private final boolean tagged;
        private final Queue<Slot> posted = new ArrayDeque<>();

        /** By the sender's index and life. */
        private final Map<List<Integer>, Integer> lastNumbers = new HashMap<>();

        private int lazyTurns;

        Receiver(boolean tagged) {
            this.tagged = tagged;
        }

        @Override
        public void run() {
            while (!posted.isEmpty() && posted.element().ended) {
                Slot slot = posted.remove();
                slot.messages.sort(Comparator.comparingInt(Op.Result::offset));
                slot.messages.forEach(result -> inspect(slot.buffer.slice(result.offset(), result.length()), result));
                node.giveBack(slot.buffer);
            }
            lazyTurns = random.nextInt(100) == 0 ? 10 : lazyTurns - 1;
            while (lazyTurns <= 0 && posted.size() < 4 * WINDOW) {
                Slot slot = new Slot(node.borrow(SoakNode.MAX_BYTES));
                check(node.post(context -> receive(slot), slot), "a receive was refused");
                posted.add(slot);
            }
        }

        private boolean receive(Slot slot) {
            int way = random.nextInt(32);
            if (!tagged) {
                slot.many = way == 0;
                return slot.many
                        ? endpoint.receiveMany(slot.buffer, SoakNode.MAX_BYTES - 20_000, slot)
                        : way < 4
                                ? endpoint.receive(null, halves(slot.buffer), slot)
                                : endpoint.receive(slot.buffer, slot);
            }
            ClaimedMessage claimed = way < 4 ? endpoint.tagged().claim(null, 0, TaggedReceiver.ANY_TAG) : null;
            return claimed != null
                    ? claimed.receive(slot.buffer, slot)
                    : endpoint.tagged().receive(null, slot.buffer, 0, TaggedReceiver.ANY_TAG, slot);
        }

        private void inspect(ByteBuffer message, Op.Result result) {
            SoakNode.Other from = node.otherAt(result.peer());
            check(message.getInt() == from.index, "a message names the wrong source");
            int life = message.getInt();
            int number = message.getInt();
            check(message.getInt() == result.length(), "a message has changed its length");
            check(result.data().orElse(number) == number && (!tagged || result.tag() == number), result);
            node.checkBytes(message, number + life);
            Integer last = lastNumbers.put(List.of(from.index, life), number);
            if (last != null && number != last + 1) {
                String gap = "message " + number + " of worker " + from.index + " followed " + last;
                check(number > last, gap);
                from.blame(life, gap);
            }
            if (life > from.life) {
                from.life = life;
                Arrays.fill(from.successes, 0);
            }
            from.successes[tagged ? 1 : 0] += life == from.life ? 1 : 0;
        }
    }
}
