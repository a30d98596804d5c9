package dev.weft.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.FabricException;
import dev.weft.collectives.PmiConnection.Reply;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A client of PMI-1.1's wire protocol, as Flux's RFC 13 describes it: a key-value store with a barrier. */
final class Pmi implements Launcher {
    /** A value is one word of limited length, so a text goes as Base64, in pieces that each start with one of these. */
    private static final String MORE = "m";

    private static final String LAST = "l";

    /** Below the lines of 1,024 bytes that launchers read at once, with the command and the names. */
    private static final int MAX_PIECE_CHARS = 512;

    private final PmiConnection launcher;
    private final int rank;
    private final int size;
    private final String store;
    private final int pieceChars;

    private Pmi(PmiConnection launcher, int rank, int size) throws InterruptedException {
        if (rank >= size) {
            throw new FabricException("the launcher calls this process rank " + rank + " of " + size);
        }
        this.launcher = launcher;
        this.rank = rank;
        this.size = size;
        launcher.ask("init pmi_version=1 pmi_subversion=1", "response_to_init");
        // The limit counts a C string's terminator, and each piece has its mark.
        int maxValueChars = number(launcher.ask("get_maxes", "maxes"), "vallen_max") - 2;
        pieceChars = Math.clamp(maxValueChars, 1, MAX_PIECE_CHARS);
        store = launcher.ask("get_my_kvsname", "my_kvsname").text("kvsname");
    }

    static Pmi connect(Map<String, String> environment) throws InterruptedException {
        boolean inherited = environment.containsKey("PMI_FD");
        PmiConnection launcher = inherited
                ? PmiConnection.inherit(variable(environment, "PMI_FD"))
                : PmiConnection.dial(environment.getOrDefault("PMI_PORT", ""));
        try {
            if (inherited) {
                return new Pmi(launcher, variable(environment, "PMI_RANK"), variable(environment, "PMI_SIZE"));
            }
            launcher.ask("initack pmiid=" + variable(environment, "PMI_ID"), "initack");
            int size = number(launcher.read("set"), "size");
            int rank = number(launcher.read("set"), "rank");
            launcher.read("set"); // Whether to debug.
            return new Pmi(launcher, rank, size);
        } catch (InterruptedException | RuntimeException e) {
            launcher.close();
            throw e;
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public List<String> exchange(String topic, String own) throws InterruptedException {
        String rest = Base64.getUrlEncoder().withoutPadding().encodeToString(own.getBytes(UTF_8));
        for (int piece = 0; piece == 0 || !rest.isEmpty(); piece++) {
            int chars = Math.min(pieceChars, rest.length());
            String value = (chars < rest.length() ? MORE : LAST) + rest.substring(0, chars);
            launcher.ask("put " + key(topic, rank, piece) + " value=" + value, "put_result");
            rest = rest.substring(chars);
        }
        launcher.ask("barrier_in", "barrier_out");
        List<String> texts = new ArrayList<>();
        for (int other = 0; other < size; other++) {
            texts.add(other == rank ? own : fetch(topic, other));
        }
        return texts;
    }

    private String fetch(String topic, int other) throws InterruptedException {
        StringBuilder encoded = new StringBuilder();
        String value = MORE;
        for (int piece = 0; value.startsWith(MORE); piece++) {
            value = launcher.ask("get " + key(topic, other, piece), "get_result")
                    .text("value");
            encoded.append(value, 1, value.length());
        }
        return new String(Base64.getUrlDecoder().decode(encoded.toString()), UTF_8);
    }

    private String key(String topic, int owner, int piece) {
        return "kvsname=" + store + " key=weft-" + topic + "-" + owner + "-" + piece;
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            launcher.ask("finalize", "finalize_ack");
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (FabricException gone) {
            // A launcher that has gone needs no goodbye.
        } finally {
            launcher.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static int variable(Map<String, String> environment, String name) {
        return number(name, environment.get(name));
    }

    private static int number(Reply reply, String key) {
        return number(key, reply.text(key));
    }

    private static int number(String name, @Nullable String text) {
        if (text == null || !text.matches("[0-9]{1,9}")) {
            throw new FabricException(
                    "the launcher's " + name + " is " + (text == null ? "not set" : "'" + text + "', not a number"));
        }
        return Integer.parseInt(text);
    }
}
