/** All of Weft. It has no code: it makes {@code weft-all} a jar, which needs no {@code <type>} in a user's pom. */
module dev.weft.all {
    requires transitive dev.weft.collectives;
    requires transitive dev.weft.psm;
    requires transitive dev.weft.shm;
    requires transitive dev.weft.sockets;
    requires transitive dev.weft.udp;
    requires transitive dev.weft.verbs;
}
