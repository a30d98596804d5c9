package dev.weft.tests;

import dev.weft.EndpointType;
import dev.weft.Hints;
import java.time.Duration;

/** The ways in which two of Weft's own endpoints on this host reach each other, all within loopback. */
enum Route {
    SOCKETS(Subject.SOCKETS),
    SHM(Subject.SHM),
    /** A sockets endpoint that may use shared memory. */
    MIXED(Subject.SAME_HOST);

    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weft.patience.seconds", 90));

    final String carrier;

    @SuppressWarnings("ImmutableEnumChecker") // Hints is a deeply immutable record
    final Hints hints;

    @SuppressWarnings("ImmutableEnumChecker") // and so is Subject
    final Subject subject;

    Route(Subject subject) {
        this.subject = subject;
        carrier = subject.carrier();
        hints = subject.hints();
    }

    Rig rig() {
        return subject.rig();
    }

    Rig rig(EndpointType type, Hints changed) {
        return subject.rig(type, changed);
    }
}
