package dev.weft.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.FabricException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes something on every rank or on none, and leaves the group in step either way. */
record AllOrNone(Arguments arguments, Runner runner) {
    /** This rank's new resource, and what every rank said of its own. */
    record Made<T>(T own, List<String> descriptions) {}

    <T> Made<T> make(Supplier<T> maker, Function<T, String> describe, Consumer<T> undo) throws InterruptedException {
        runner.checkOpen();
        T own;
        try {
            own = maker.get();
        } catch (RuntimeException | OutOfMemoryError e) {
            share("-" + e.getMessage());
            throw e;
        }
        try {
            List<String> texts = share("+" + describe.apply(own));
            for (int rank = 0; rank < texts.size(); rank++) {
                if (texts.get(rank).startsWith("-")) {
                    throw new FabricException(
                            "on rank " + rank + ": " + texts.get(rank).substring(1));
                }
            }
            return new Made<>(own, texts.stream().map(text -> text.substring(1)).toList());
        } catch (InterruptedException | RuntimeException e) {
            undo.accept(own);
            throw e;
        }
    }

    /** Every rank's text. */
    private List<String> share(String text) throws InterruptedException {
        ByteBuffer own = UTF_8.encode(text);
        ByteBuffer lengths = ByteBuffer.allocate(arguments.size() * Integer.BYTES);
        lengths.putInt(arguments.rank() * Integer.BYTES, own.remaining());
        runner.run(arguments.allgather(lengths, lengths, null));
        int[] each = new int[arguments.size()];
        lengths.asIntBuffer().get(each);
        Blocks blocks = Blocks.of(each);
        ByteBuffer all = ByteBuffer.allocate(blocks.extentBytes());
        runner.run(arguments.allgather(own, all, blocks));
        List<String> texts = new ArrayList<>();
        for (int rank = 0; rank < each.length; rank++) {
            texts.add(new String(all.array(), blocks.offset(rank), blocks.length(rank), UTF_8));
        }
        return texts;
    }
}
