/** Groups, collective operations and jobs. Start at {@link dev.weft.collectives.Job}. */
module dev.weft.collectives {
    requires transitive dev.weft;
    requires jdk.unsupported;

    exports dev.weft.collectives;
}
