package dev.weft.cli.bench;

import dev.weft.cli.Conversation;

/**
 * One test at one size.
 *
 * @param checked whether every byte is compared with what was sent
 */
record Job(Test test, int size, boolean checked) {
    Workload workload(Conversation talk) {
        return switch (test) {
            case LAT -> new MessageWorkloads.Latency(this, talk);
            case STREAM -> new MessageWorkloads.Stream(this, talk);
            case WRITE -> new MemoryWorkloads.Write(this, talk);
            case READ -> new MemoryWorkloads.Read(this, talk);
            case ATOMIC -> new MemoryWorkloads.FetchAdd(this, talk);
            case BARRIER, ALLREDUCE, ALLTOALL -> throw new IllegalArgumentException(test + " needs a job's ranks");
        };
    }
}
