package dev.weft.cli.bench;

import com.google.gson.Gson;
import dev.weft.Fabrics;
import dev.weft.Info;
import dev.weft.cli.Control;
import dev.weft.cli.Offers;
import dev.weft.cli.Tool;
import dev.weft.cli.ToolException;
import java.util.List;

/**
 * What a client asks a server to open. On the control connection the client sends it, the server answers with an empty
 * text or the reason why it cannot, and both then open a {@link Venue}.
 *
 * @param provider the provider of the endpoints
 * @param allowed the providers that may carry the traffic, as {@link dev.weft.Hints#provider} reads them
 */
record Meeting(String provider, String allowed, List<Test> tests, Variant variant) {
    private static final String GREETING = "fi_bench " + Fabrics.version();

    /** Checks that the other end is the same program. */
    static void greet(Control control) {
        control.sendText(GREETING);
        String theirs = control.takeText("the greeting of fi_bench");
        if (!theirs.equals(GREETING)) {
            throw new ToolException("the peer is '" + theirs + "', and this is '" + GREETING + "'");
        }
    }

    void send(Control control) {
        control.sendText(Tool.json(this));
    }

    static Meeting parse(String json) {
        Meeting meeting = new Gson().fromJson(json, Meeting.class);
        meeting.variant.check(meeting.tests);
        return meeting;
    }

    /** This side's offer. */
    Info offer(Control control) {
        List<Info> infos = Offers.matching(variant.hints(allowed, tests)).stream()
                .filter(info -> info.provider().name().equals(provider))
                .toList();
        if (infos.isEmpty()) {
            throw new ToolException(ToolException.NO_MATCH, provider + " has no offer: fi_info --explain says why");
        }
        return Offers.nearest(infos, control.localAddress());
    }
}
