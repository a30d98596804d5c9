package dev.weft.kit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ContextIndexTest {
    @Property(seed = "1", tries = 30)
    void itFindsTheOldestWhileRecordsAreReused(@ForAll long seed) {
        Random random = new Random(seed);
        List<Op> records = IntStream.range(0, 40).mapToObj(Op::new).toList();
        List<Object> contexts = Stream.generate(Object::new).limit(20).toList();
        ContextIndex index = new ContextIndex();
        for (int sequence = 1; sequence < 2000; sequence++) {
            Op reused = records.get(random.nextInt(records.size()));
            reused.sequence = sequence;
            reused.context = random.nextInt(4) == 0 ? null : contexts.get(random.nextInt(contexts.size()));

            Object wanted = contexts.get(random.nextInt(contexts.size()));
            int spared = random.nextInt(4);
            Predicate<Op> chosen = op -> op.number % 4 != spared;
            assertThat(index.findOldest(records, wanted, chosen))
                    .isSameAs(records.stream()
                            .filter(op -> wanted.equals(op.context) && chosen.test(op))
                            .min(Comparator.comparingLong(op -> op.sequence))
                            .orElse(null));
        }
    }

    @Test
    void findingEachOfManyLooksAtEachOnlyAFewTimes() {
        List<Op> records = IntStream.range(0, 10_000).mapToObj(Op::new).toList();
        records.forEach(op -> op.context = new Object());
        long[] looks = {0};
        List<Op> counting = new AbstractList<>() {
            @Override
            public Op get(int number) {
                looks[0]++;
                return records.get(number);
            }

            @Override
            public int size() {
                return records.size();
            }
        };

        ContextIndex index = new ContextIndex();
        records.forEach(op ->
                assertThat(index.findOldest(counting, op.context, _ -> true)).isSameAs(op));

        assertThat(looks[0]).isLessThan(50L * records.size());
    }
}
