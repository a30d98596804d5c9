/** The command-line tools, which the scripts in {@code bin/} start. It has no API. */
@SuppressWarnings("requires-automatic") // HdrHistogram has no module descriptor.
module dev.weft.cli {
    requires com.google.gson;
    requires dev.weft;
    requires dev.weft.collectives;
    requires HdrHistogram;
    requires info.picocli;
    requires java.management;
    requires org.apache.commons.text;

    opens dev.weft.cli to
            info.picocli;
    opens dev.weft.cli.bench to
            com.google.gson,
            info.picocli;
    opens dev.weft.cli.info to
            info.picocli;
    opens dev.weft.cli.pingpong to
            info.picocli;
}
