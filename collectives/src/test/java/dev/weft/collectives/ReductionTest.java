package dev.weft.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReductionTest {
    private static final int RANKS = 3;

    @Test
    void everyOperationWorksOnEveryTypeInBothByteOrders() throws Exception {
        Team.run("shm", RANKS, group -> {
            for (AtomicOp op : EnumSet.range(AtomicOp.MIN, AtomicOp.BITWISE_XOR)) {
                for (DataType type : DataType.values()) {
                    if (op.appliesTo(type)) {
                        check(group, op, type, 1, ByteOrder.LITTLE_ENDIAN);
                        check(group, op, type, 45, ByteOrder.BIG_ENDIAN);
                        check(group, op, type, op == AtomicOp.SUM ? 20_011 : 131, ByteOrder.LITTLE_ENDIAN);
                    }
                }
            }
        });
    }

    private static void check(Group group, AtomicOp op, DataType type, int count, ByteOrder order) throws Exception {
        ByteBuffer actual = ByteBuffer.allocateDirect(count * type.bytes()).order(order);
        ByteBuffer expected = ByteBuffer.allocate(actual.capacity()).order(order);
        for (int i = 0; i < count; i++) {
            int index = i;
            put(actual, type, i, element(type, group.rank(), i));
            put(
                    expected,
                    type,
                    i,
                    IntStream.range(0, RANKS)
                            .mapToObj(rank -> element(type, rank, index))
                            .reduce(model(op))
                            .orElseThrow());
        }
        group.allreduce(actual, actual, op, type);
        assertThat(actual.mismatch(expected)).as("%s of %d %s", op, count, type).isEqualTo(-1);
    }

    /** From -2 to 4, so that floats are exact. A float is never 0 times a negative, which the model has no sign for. */
    private static BigInteger element(DataType type, int rank, int index) {
        int small = (index * (rank + 2) + index / 7 + rank) % 7 - (type.isFloatingPoint() && index % 2 == 0 ? 0 : 2);
        BigInteger value = BigInteger.valueOf(type.isFloatingPoint() && index % 2 == 1 && small == 0 ? 5 : small);
        return type.name().startsWith("U") ? value.mod(BigInteger.ONE.shiftLeft(8 * type.bytes())) : value;
    }

    private static BinaryOperator<BigInteger> model(AtomicOp op) {
        return switch (op) {
            case MIN -> BigInteger::min;
            case MAX -> BigInteger::max;
            case SUM -> BigInteger::add;
            case PRODUCT -> BigInteger::multiply;
            case LOGICAL_OR -> (a, b) -> truth(a).or(truth(b));
            case LOGICAL_AND -> (a, b) -> truth(a).and(truth(b));
            case LOGICAL_XOR -> (a, b) -> truth(a).xor(truth(b));
            case BITWISE_OR -> BigInteger::or;
            case BITWISE_AND -> BigInteger::and;
            default -> BigInteger::xor;
        };
    }

    private static BigInteger truth(BigInteger value) {
        return BigInteger.valueOf(Math.abs(value.signum()));
    }

    private static void put(ByteBuffer buffer, DataType type, int index, BigInteger value) {
        switch (type) {
            case INT8, UINT8 -> buffer.put(index, value.byteValue());
            case INT16, UINT16 -> buffer.putShort(2 * index, value.shortValue());
            case INT32, UINT32 -> buffer.putInt(4 * index, value.intValue());
            case INT64, UINT64 -> buffer.putLong(8 * index, value.longValue());
            case FLOAT -> buffer.putFloat(4 * index, value.floatValue());
            case DOUBLE -> buffer.putDouble(8 * index, value.doubleValue());
        }
    }

    /** Sums of such numbers depend on their order, and so does the minimum of zeros and NaNs. */
    @ParameterizedTest
    @ValueSource(ints = {25, 9001})
    void floatingPointResultsAreTheSameOnEveryRankProviderAndRun(int count) throws Exception {
        Set<List<ByteBuffer>> results = ConcurrentHashMap.newKeySet();
        for (String provider : List.of("shm", "sockets", "shm")) {
            Team.run(provider, 6, group -> {
                Random random = new Random(group.rank());
                ByteBuffer sums = ByteBuffer.allocate(8 * count);
                ByteBuffer minima = ByteBuffer.allocate(8 * count);
                for (int i = 0; i < count; i++) {
                    sums.putDouble(8 * i, Math.scalb(random.nextGaussian(), random.nextInt(60)));
                    minima.putDouble(8 * i, new double[] {0.0, -0.0, Double.NaN, 1}[random.nextInt(4)]);
                }
                Thread.sleep(new Random().nextInt(5));
                group.allreduce(sums, sums, AtomicOp.SUM, DataType.DOUBLE);
                group.allreduce(minima, minima, AtomicOp.MIN, DataType.DOUBLE);
                results.add(List.of(sums, minima));
            });
        }
        assertThat(results).hasSize(1);
    }
}
