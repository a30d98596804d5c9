package dev.weft.cli.bench;

import dev.weft.AtomicOp;
import dev.weft.DataType;
import dev.weft.cli.Payloads;
import dev.weft.cli.ToolException;
import dev.weft.collectives.Group;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One rank's part in a barrier, a sum of doubles, or an exchange of one block with each rank. */
final class CollectiveWorkload {
    private final Group group;
    private final Job job;
    private final ByteBuffer in;
    private final ByteBuffer out;
    private int round;

    CollectiveWorkload(Group group, Job job) {
        this.group = group;
        this.job = job;
        long bytes = (long) job.size() * (job.test() == Test.ALLTOALL ? group.size() : 1);
        if (bytes > 1 << 30) {
            throw new ToolException(group.size() + " blocks of " + job.size() + " bytes are above the limit of 1g");
        }
        in = Payloads.pageAligned((int) bytes).order(ByteOrder.nativeOrder());
        out = Payloads.pageAligned((int) bytes).order(ByteOrder.nativeOrder());
        fill();
    }

    void round() {
        try {
            switch (job.test()) {
                case ALLREDUCE -> group.allreduce(in, out, AtomicOp.SUM, DataType.DOUBLE);
                case ALLTOALL -> group.alltoall(in, out);
                default -> group.barrier();
            }
        } catch (InterruptedException e) {
            throw new ToolException("interrupted", e);
        }
        if (job.checked()) {
            check();
            round++;
            fill();
        }
    }

    private void fill() {
        for (int at = 0; at < in.capacity(); at += step()) {
            if (job.test() == Test.ALLREDUCE) {
                in.putDouble(at, term(at) + group.rank());
            } else {
                in.put(at, traded(group.rank(), at / job.size(), at % job.size()));
            }
        }
    }

    private void check() {
        double ranks = group.size();
        for (int at = 0; at < out.capacity(); at += step()) {
            if (job.test() == Test.ALLREDUCE
                    ? out.getDouble(at) != ranks * term(at) + ranks * (ranks - 1) / 2
                    : out.get(at) != traded(at / job.size(), group.rank(), at % job.size())) {
                throw new ToolException(
                        ToolException.BAD_DATA,
                        "the data is wrong on rank " + group.rank() + ", in round " + round + " at byte " + at);
            }
        }
    }

    private int step() {
        return job.test() == Test.ALLREDUCE ? Double.BYTES : 1;
    }

    private double term(int at) {
        return (double) round + at;
    }

    private byte traded(int from, int to, int index) {
        return (byte) (round + 31 * from + 7 * to + index % 251);
    }
}
