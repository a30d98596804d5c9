package dev.weft.cli.bench;

import dev.weft.cli.Conversation;

/**
 * One test at one size.
 *
 * @param checked whether every byte is compared with what was sent
 */
record Job(Test test, int size, boolean checked) {
    Workload workload(Conversation talk, Buffers buffers) {
        return switch (test) {
            case LAT -> new MessageWorkloads.Latency(this, talk, buffers);
            case STREAM -> new MessageWorkloads.Stream(this, talk, buffers);
            case DUPLEX -> new MessageWorkloads.Duplex(this, talk, buffers);
            case WRITE -> new MemoryWorkloads.Write(this, talk, buffers);
            case READ -> new MemoryWorkloads.Read(this, talk, buffers);
            case ATOMIC -> new MemoryWorkloads.FetchAdd(this, talk, buffers);
            case BARRIER, ALLREDUCE, ALLTOALL -> throw new IllegalArgumentException(test + " needs a job's ranks");
        };
    }
}
