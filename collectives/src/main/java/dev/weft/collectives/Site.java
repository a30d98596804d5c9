package dev.weft.collectives;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Endpoint;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Threading;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * The offer on which a group and all that is made from it open their endpoints.
 *
 * @param hints bind no address, so that each endpoint gets a fresh one
 */
record Site(Info info, Hints hints) {
    /** The user's hints, with what groups need. */
    static Hints needs(Hints hints) {
        if (hints.type() != EndpointType.RDM) {
            throw new IllegalArgumentException("a group needs Hints.of(EndpointType.RDM), not " + hints.type());
        }
        if (hints.source() != null) {
            throw new IllegalArgumentException("a group opens several endpoints, so its hints cannot bind "
                    + hints.source() + ": choose the interface with Hints.domain");
        }
        // The algorithms bound what is in flight. A lower limit could block a step's sends before its receives.
        return hints.require(
                        Capability.TAGGED,
                        Capability.DIRECTED_RECV,
                        Capability.PEEK,
                        Capability.REMOTE_CQ_DATA,
                        Capability.RMA,
                        Capability.ATOMIC)
                .set(Settings.SEND_LIMIT, 4096)
                .set(Settings.RECEIVE_LIMIT, 4096);
    }

    /** The best offer, or the best that can bind the address. */
    static Site best(Hints hints, @Nullable Address own) {
        Hints needs = needs(hints);
        return new Site(Fabrics.discover(own == null ? needs : needs.bind(own)).best(), needs);
    }

    /** The same, for endpoints that serve peers whatever their owner is doing. */
    Site unattended() {
        return new Site(info, hints.threading(Threading.SAFE).progress(Progress.AUTO));
    }

    /** An endpoint that owns its fabric. */
    Endpoint open(@Nullable Address own) {
        Hints bound = own == null ? hints : hints.bind(own);
        return new Info(info.provider(), info.offer(), bound, info.rank(), info.reason()).openEndpoint();
    }

    /** What is lost here is mostly meant for ranks that have finished. A rank that does miss something fails by itself. */
    static void closeQuietly(Runnable closing) {
        try {
            closing.run();
        } catch (FabricException e) {
            System.getLogger("dev.weft.collectives").log(Level.DEBUG, "not all was delivered at close", e);
        }
    }
}
