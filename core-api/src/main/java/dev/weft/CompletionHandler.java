package dev.weft;

/** Takes completions from a {@link CompletionQueue}. */
@FunctionalInterface
public interface CompletionHandler {
    /** Handles one completion, which is valid only during this call. */
    void onCompletion(Completion completion);
}
