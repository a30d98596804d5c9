/** JMH benchmarks of the public API. They run on the class path, by {@code benchmarks/jmh}. */
@SuppressWarnings("requires-automatic") // JMH has no module descriptor.
module dev.weft.benchmarks {
    requires dev.weft;
    requires jmh.core;
}
