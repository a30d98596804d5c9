package dev.weft.verbs;

import com.sun.jna.Native;

/** The exported functions of libibverbs. Pointers are plain numbers. The data path's are inline in C: see {@link Context}. */
final class Ibv {
    static final String LIBRARY = "libibverbs.so.1";

    static {
        Native.register(Ibv.class, LIBRARY);
    }

    private Ibv() {}

    static native long ibv_get_device_list(long count);

    static native void ibv_free_device_list(long list);

    static native String ibv_get_device_name(long device);

    static native long ibv_open_device(long device);

    static native int ibv_close_device(long context);

    static native int ibv_query_device(long context, long attributes);

    static native int ibv_query_port(long context, byte port, long attributes);

    static native int ibv_get_async_event(long context, long event);

    static native void ibv_ack_async_event(long event);

    static native String ibv_event_type_str(int type);

    static native long ibv_alloc_pd(long context);

    static native int ibv_dealloc_pd(long pd);

    static native long ibv_reg_mr(long pd, long address, long length, int access);

    static native int ibv_dereg_mr(long mr);

    static native long ibv_create_comp_channel(long context);

    static native int ibv_destroy_comp_channel(long channel);

    static native long ibv_create_cq(long context, int entries, long cqContext, long channel, int vector);

    static native int ibv_destroy_cq(long cq);

    static native int ibv_get_cq_event(long channel, long cqOut, long cqContextOut);

    static native void ibv_ack_cq_events(long cq, int count);

    static native String ibv_wc_status_str(int status);

    static native long ibv_create_srq(long pd, long attributes);

    static native int ibv_destroy_srq(long srq);

    static native long ibv_create_qp(long pd, long attributes);

    static native int ibv_modify_qp(long qp, long attributes, int mask);

    static native int ibv_destroy_qp(long qp);

    static native long ibv_create_ah(long pd, long attributes);

    static native int ibv_destroy_ah(long ah);
}
