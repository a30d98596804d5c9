package dev.weft.tests;

import dev.weft.Capability;
import dev.weft.EndpointType;
import dev.weft.Hints;
import dev.weft.Progress;
import dev.weft.Threading;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What a case needs of an offer and a mode. A method without one has its class's, or else the defaults. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@interface Needs {
    /** Capabilities, beside those that the class needs. */
    Capability[] value() default {};

    Scope on() default Scope.ENGINE;

    When when() default When.ALWAYS;

    /** The fewest sends, and the fewest receives, that an endpoint must hold at once. */
    int depth() default 1;

    /** The scopes of the contract. */
    enum Scope {
        ALL,
        RELIABLE,
        ENGINE,
        UNCONNECTED,
        RDM,
        MSG,
        DGRAM;

        boolean covers(EndpointType type, boolean raw) {
            return switch (this) {
                case ALL -> true;
                case RELIABLE -> type != EndpointType.DGRAM;
                case ENGINE -> type != EndpointType.DGRAM && !raw;
                case UNCONNECTED -> type != EndpointType.MSG;
                case RDM, MSG, DGRAM -> name().equals(type.name());
            };
        }
    }

    enum When {
        ALWAYS,
        THREAD_SAFE,
        AUTOMATIC,
        MANUAL;

        boolean covers(Hints hints) {
            return switch (this) {
                case ALWAYS -> true;
                case THREAD_SAFE -> hints.threading() == Threading.SAFE;
                case AUTOMATIC -> hints.progress() == Progress.AUTO;
                case MANUAL -> hints.progress() == Progress.MANUAL;
            };
        }
    }
}
