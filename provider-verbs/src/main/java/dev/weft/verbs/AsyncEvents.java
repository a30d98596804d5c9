package dev.weft.verbs;

import dev.weft.verbs.Abi.AsyncEvent;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Routes a device's asynchronous errors. librdmacm has one context for a device in the whole process, so any domain may
 * read an event that is another's. Thread-safe.
 */
final class AsyncEvents {
    private static final Set<Context> CONTEXTS = ConcurrentHashMap.newKeySet();
    private static final Map<Long, Consumer<String>> BY_OBJECT = new ConcurrentHashMap<>();

    private AsyncEvents() {}

    static void add(Context context) {
        CONTEXTS.add(context);
    }

    static void remove(Context context) {
        CONTEXTS.remove(context);
    }

    /** The calls that the open domains' data paths have made into C. Exact only while those domains are at rest. */
    static long nativeCallsOfOpenContexts() {
        return CONTEXTS.stream().mapToLong(Context::nativeCalls).sum();
    }

    /** Has the context's reactor tell the handler of an error of a queue. {@link #forget} it before it is destroyed. */
    static void watch(Context context, long object, Consumer<String> handler) {
        BY_OBJECT.put(object, new Consumer<>() {
            @Override
            public void accept(String error) {
                context.post(() -> {
                    if (BY_OBJECT.get(object) == this) {
                        handler.accept(error);
                    }
                });
            }
        });
    }

    static void forget(long object) {
        BY_OBJECT.remove(object);
    }

    static void drain(long verbs) {
        try (Block event = Block.of(AsyncEvent.BYTES)) {
            while (Ibv.ibv_get_async_event(verbs, event.address()) == 0) {
                // Until the acknowledgement the object cannot be destroyed, and so its address not be reused.
                route(verbs, event);
                Ibv.ibv_ack_async_event(event.address());
            }
        }
    }

    private static Stream<Context> contextsOf(long verbs) {
        return CONTEXTS.stream().filter(context -> context.verbs == verbs);
    }

    private static void route(long verbs, Block event) {
        int type = event.bytes().getInt(AsyncEvent.EVENT_TYPE);
        String error = "the device reports: " + Ibv.ibv_event_type_str(type);
        switch (type) {
            case Abi.IBV_EVENT_CQ_ERR,
                    Abi.IBV_EVENT_QP_FATAL,
                    Abi.IBV_EVENT_QP_REQ_ERR,
                    Abi.IBV_EVENT_QP_ACCESS_ERR,
                    Abi.IBV_EVENT_SRQ_ERR ->
                BY_OBJECT
                        .getOrDefault(event.bytes().getLong(AsyncEvent.ELEMENT), unowned -> {})
                        .accept(error);
            case Abi.IBV_EVENT_DEVICE_FATAL -> contextsOf(verbs).forEach(each -> each.post(() -> each.lose(error)));
            case Abi.IBV_EVENT_PORT_ERR ->
                contextsOf(verbs)
                        .filter(each -> each.port.number() == event.bytes().getInt(AsyncEvent.ELEMENT))
                        .forEach(each -> each.post(() -> each.failUsers(error)));
            default -> {} // The rest are news, not errors.
        }
    }
}
