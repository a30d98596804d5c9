package dev.weft.tests;

import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.blank;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Discovery;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.Fabric;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.Provider;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The kit bites: each of these providers is {@code sockets} with one fault in its sends. */
class BrokenProviderTest {
    private static final int LENGTH = 3;
    private static final int OPTIONS = 5;
    private static final int CONTEXT = 6;

    /** Stands in for the full form of {@link Endpoint#send}, whose arguments it gets. */
    private interface Sender {
        boolean send(Endpoint real, Object[] arguments);
    }

    @Test
    void oneThatReordersFails() {
        assertCaught(
                "2.2 unexpectedMessagesMatchInTheOrderSent",
                () -> {
                    Queue<Object[]> held = new ArrayDeque<>();
                    return (real, arguments) ->
                            held.isEmpty() ? held.add(arguments) : send(real, arguments) && send(real, held.remove());
                },
                "TRUNCATED");
    }

    @Test
    void oneThatDropsACompletionFails() {
        assertCaught(
                "2.2 postedReceivesFillInTheOrderSent",
                () -> (real, arguments) -> {
                    if (arguments[LENGTH].equals(SMALL)) {
                        arguments[OPTIONS] = Options.QUIET;
                    }
                    return send(real, arguments);
                },
                "rule 1.1: accepted operations that never completed");
    }

    @Test
    void oneThatCompletesEarlyFails() {
        assertCaught(
                "1.2 aSendBufferMayBeOverwrittenOnCompletion",
                () -> (real, arguments) -> {
                    // An empty message that nobody receives supplies the completion, while the real one still waits.
                    Object context = arguments[CONTEXT];
                    arguments[OPTIONS] = Options.QUIET;
                    arguments[CONTEXT] = null;
                    return send(real, arguments) && real.tagged().send((Peer) arguments[0], blank(0), 0, context);
                },
                "bytes differ");
    }

    private static void assertCaught(String kitCase, Supplier<Sender> fault, String verdict) {
        assertThat(catchThrowable(find(kitCase, () -> BrokenProviderTest::send)::execute))
                .as("the same wrapper with no fault")
                .isNull();
        assertThatThrownBy(find(kitCase, fault)::execute)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(kitCase, verdict);
    }

    private static Executable find(String kitCase, Supplier<Sender> senders) {
        ConformanceKit kit = new SocketsConformanceTest() {
            @Override
            protected Discovery discover(Hints hints) {
                Provider sockets = Fabrics.discover(hints).best().provider();
                return Fabrics.discover(hints, List.of(wrap(Provider.class, sockets, senders)));
            }
        };
        return kit.conformance()
                .filter(test -> test.getDisplayName().equals("RDM SAFE_AUTO " + kitCase))
                .findFirst()
                .orElseThrow()
                .getExecutable();
    }

    /** Wraps the chain from the provider down to its endpoints. */
    private static <T> T wrap(Class<T> type, Object real, Supplier<Sender> senders) {
        Sender sender = senders.get();
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            if (method.getName().equals("send") && arguments.length == CONTEXT + 1) {
                return sender.send((Endpoint) real, arguments);
            }
            Object result = method.invoke(real, arguments);
            return Set.of(Fabric.class, Domain.class, Endpoint.class).contains(method.getReturnType())
                    ? wrap(method.getReturnType(), result, senders)
                    : result;
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static boolean send(Endpoint real, Object[] a) {
        return real.send(
                (Peer) a[0],
                (ByteBuffer) a[1],
                (int) a[2],
                (int) a[LENGTH],
                (long) a[4],
                (Options) a[OPTIONS],
                a[CONTEXT]);
    }
}
