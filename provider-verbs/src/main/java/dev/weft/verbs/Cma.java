package dev.weft.verbs;

import com.sun.jna.Native;

/** The functions of librdmacm. Those that return an {@code int} fail with -1 and {@code errno}. */
final class Cma {
    static final String LIBRARY = "librdmacm.so.1";

    static {
        Native.register(Cma.class, LIBRARY);
    }

    private Cma() {}

    static native long rdma_create_event_channel();

    static native void rdma_destroy_event_channel(long channel);

    static native int rdma_get_cm_event(long channel, long[] eventOut);

    static native int rdma_ack_cm_event(long event);

    static native String rdma_event_str(int type);

    static native int rdma_create_id(long channel, long[] idOut, long context, int portSpace);

    static native int rdma_destroy_id(long id);

    static native int rdma_bind_addr(long id, byte[] address);

    static native int rdma_listen(long id, int backlog);

    static native int rdma_resolve_addr(long id, byte[] source, byte[] destination, int timeoutMs);

    static native int rdma_resolve_route(long id, int timeoutMs);

    static native int rdma_create_qp(long id, long pd, long attributes);

    static native void rdma_destroy_qp(long id);

    static native int rdma_connect(long id, long parameters);

    static native int rdma_accept(long id, long parameters);

    static native int rdma_reject(long id, byte[] data, byte length);

    static native int rdma_disconnect(long id);
}
