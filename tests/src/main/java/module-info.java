/** The conformance kit. Start at {@link dev.weft.tests.ConformanceKit}. */
module dev.weft.tests {
    requires transitive dev.weft;
    requires transitive org.junit.jupiter.api;
    requires org.assertj.core;

    exports dev.weft.tests;
}
