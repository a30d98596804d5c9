package dev.weft.tests.fuzz;

import static dev.weft.tests.fuzz.ScriptedTransport.ADDRESS;
import static dev.weft.tests.fuzz.Target.check;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.Protection;
import dev.weft.Settings;
import dev.weft.SharedKey;
import dev.weft.kit.setup.Answering;
import dev.weft.kit.setup.Connection;
import dev.weft.kit.setup.Dialling;
import dev.weft.kit.setup.Introduction;
import dev.weft.kit.setup.OwnAddresses;
import dev.weft.kit.setup.Refusal;
import dev.weft.kit.setup.Surroundings;
import dev.weft.tests.security.Script;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Either side of set-up, with every stage but TLS, whose decoder is the JDK's. */
final class Setup implements Answering.Owner, Dialling.Owner {
    private static final SharedKey KEY = SharedKey.random();

    private final FuzzedDataProvider data;
    private final ScriptedTransport local = new ScriptedTransport();
    private final ScriptedLink link = new ScriptedLink();
    private final Surroundings surroundings;
    private final Introduction self;
    private int outcomes;

    Setup(FuzzedDataProvider data) {
        this.data = data;
        surroundings = new Surroundings(
                null,
                ADDRESS.scheme(),
                data.pickValue(EndpointType.values()),
                Settings.NONE,
                data.consumeBoolean() ? new Surroundings.NamedTransport("local", local) : null,
                new Protection(data.consumeBoolean() ? KEY : null, null));
        self = new Introduction(surroundings.type(), ADDRESS, 1, true, 1, 0, Introduction.NO_DATA);
    }

    void run() {
        if (data.consumeBoolean()) {
            new Dialling(surroundings, link, self, ADDRESS, List.of(), this).start();
        } else {
            new Answering(surroundings, link, new OwnAddresses(ADDRESS, ADDRESS, List.of(), 0), this).start();
        }
        while (data.remainingBytes() > 0 && outcomes == 0) {
            switch (data.consumeInt(0, 5)) {
                case 0 -> local.arrive();
                case 1 -> local.links.forEach(each -> each.feed(message()));
                default -> link.feed(message());
            }
        }
        link.end();
        local.links.forEach(ScriptedLink::end);
        check(outcomes == 1, "set-up has one outcome");
        check(
                link.closed && local.openListeners == 0 && local.links.stream().allMatch(each -> each.closed),
                "set-up closes all that it does not hand over");
    }

    private byte[] message() {
        int type = data.consumeBoolean() ? data.consumeInt(0, 6) : data.consumeInt(0x40, 0x4a);
        return switch (data.consumeInt(0, 3)) {
            case 0 -> data.consumeBytes(data.consumeInt(1, 100));
            case 1 -> Script.libfabric(type, body());
            default -> Script.message(type, data.consumeInt(0, 7), body());
        };
    }

    /** Something well-formed, or nothing, with some bytes overwritten and some cut off or added. */
    private byte[] body() {
        byte[] usual = switch (data.consumeInt(0, 3)) {
            case 0 -> Script.introduction(surroundings.type());
            case 1 -> "\0\7NOT_NOW\0\2no".getBytes(StandardCharsets.US_ASCII);
            case 2 -> (new String(new char[16]) + ADDRESS).getBytes(StandardCharsets.US_ASCII);
            default -> new byte[0];
        };
        byte[] body = data.consumeBoolean() ? usual : Arrays.copyOf(usual, data.consumeInt(0, 400));
        for (int changes = data.consumeInt(0, 7); changes > 0 && body.length > 0; changes--) {
            body[data.consumeInt(0, body.length - 1)] = data.consumeByte();
        }
        return body;
    }

    @Override
    public void onRequest(Answering request, Introduction peer) {
        request.losesTo(self);
        if (data.consumeBoolean()) {
            onConnected(request.accept(self));
        } else {
            check(!surroundings.protection().isOn(), "nobody is heard without the key");
            request.refuse(Refusal.of(Refusal.Kind.NOT_NOW, ""));
            outcomes++;
        }
    }

    @Override
    public void onConnected(Connection connection) {
        check(!surroundings.protection().isOn(), "nobody is admitted without the key");
        connection.link().close();
        outcomes++;
    }

    @Override
    public void onRefused(Refusal refusal) {
        outcomes++;
    }

    @Override
    public void onFailed(Answering request, Exception cause) {
        onFailed(cause);
    }

    @Override
    public void onFailed(Exception cause) {
        if (!(cause instanceof IOException || cause instanceof FabricException)) {
            throw new AssertionError("no check caught the input", cause);
        }
        outcomes++;
    }
}
