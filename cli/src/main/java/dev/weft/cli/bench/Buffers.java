package dev.weft.cli.bench;

import dev.weft.Access;
import dev.weft.Domain;
import dev.weft.MemoryRegion;
import dev.weft.cli.Payloads;
import dev.weft.cli.ToolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The memory that payloads leave from and land in. */
final class Buffers {
    enum Kind {
        DIRECT,
        HEAP,
        REGION
    }

    private record Block(int bytes, ByteBuffer buffer, Runnable free) {}

    private final Kind kind;
    private final Domain domain;
    private List<Block> used = new ArrayList<>();
    private List<Block> spare = new ArrayList<>();

    Buffers(Kind kind, Domain domain) {
        this.kind = kind;
        this.domain = domain;
    }

    @SuppressWarnings("ReferenceEquality") // Buffers are equal by their contents.
    ByteBuffer allocate(int bytes) {
        Block block =
                spare.stream().filter(each -> each.bytes() == bytes).findFirst().orElseGet(() -> fresh(bytes));
        spare.removeIf(each -> each.buffer() == block.buffer());
        used.add(block);
        return block.buffer();
    }

    /** Takes back all that was allocated. It is kept for one more job, since a fresh gigabyte takes seconds to touch. */
    void release() {
        spare.forEach(block -> block.free().run());
        spare = used;
        used = new ArrayList<>();
    }

    private Block fresh(int bytes) {
        if (kind == Kind.REGION) {
            MemoryRegion region = domain.allocate(Math.max(bytes, 1), Access.REMOTE_READ, Access.REMOTE_WRITE);
            return new Block(bytes, region.buffer(), region::close);
        }
        return new Block(bytes, kind == Kind.HEAP ? onHeap(bytes) : Payloads.pageAligned(bytes), () -> {});
    }

    private static ByteBuffer onHeap(int bytes) {
        try {
            return ByteBuffer.allocate(bytes);
        } catch (OutOfMemoryError e) {
            throw new ToolException(
                    "no room for a buffer of " + bytes + " bytes: raise the limit with JAVA_OPTS=-Xmx...");
        }
    }
}
