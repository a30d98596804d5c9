package dev.weft.tests;

import static dev.weft.Access.REMOTE_READ;
import static dev.weft.Access.REMOTE_WRITE;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.Completion;
import dev.weft.CompletionHandler;
import dev.weft.CompletionQueue;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.EndpointOptions;
import dev.weft.Fabric;
import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.Operation;
import java.util.ArrayDeque;
import java.util.Queue;

/** What one process would have: a fabric, a domain and a completion queue. One thread at a time uses it. */
final class Host implements CompletionHandler {
    final Fabric fabric;
    final Domain domain;
    final CompletionQueue completions;
    final Queue<Op.Result> remoteWrites = new ArrayDeque<>();

    /** Whether the rig's waits poll it. */
    boolean polled = true;

    Host(Info info) {
        fabric = info.openFabric();
        domain = fabric.openDomain();
        completions = domain.openCompletionQueue();
    }

    EndpointOptions options() {
        return EndpointOptions.of(completions);
    }

    Endpoint open() {
        return domain.openEndpoint(options());
    }

    /** A region of zeros that peers may read and write. */
    MemoryRegion allocate(long sizeBytes) {
        return domain.allocate(sizeBytes, REMOTE_READ, REMOTE_WRITE);
    }

    int poll() {
        return completions.poll(this);
    }

    @Override
    public void onCompletion(Completion completion) {
        Op.Result result = Op.Result.copyOf(completion);
        if (completion.context() instanceof Op op) {
            op.complete(result);
        } else if (completion.context() == null && result.operation() == Operation.REMOTE_WRITE) {
            remoteWrites.add(result);
        } else {
            throw new AssertionError("rule 1.1: a completion that nobody asked for: " + result);
        }
    }

    /** Closes everything, and reads what the queue still holds. */
    void close() {
        try {
            fabric.close();
        } finally {
            assertThatIllegalStateException()
                    .as("rule 6.2: polling a closed queue that is empty")
                    .isThrownBy(() -> {
                        while (poll() > 0) {}
                    });
        }
    }
}
