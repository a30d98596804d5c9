package dev.weft.verbs;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.util.function.LongUnaryOperator;

/** The devices as the installed libraries see them. */
final class Devices implements Survey.Libraries {
    /** Returns a new context. */
    static long open(String name) throws IOException {
        long[] context = {0};
        if (!find(name, device -> context[0] = Ibv.ibv_open_device(device))) {
            throw new IOException("libibverbs does not list " + name);
        }
        return context[0];
    }

    private static boolean find(String name, LongUnaryOperator use) throws IOException {
        long list = Libc.created(Ibv.ibv_get_device_list(0), "ibv_get_device_list");
        try {
            for (long at = list, device; (device = Libc.pointerAt(at)) != 0; at += Long.BYTES) {
                if (Ibv.ibv_get_device_name(device).equals(name)) {
                    Libc.created(use.applyAsLong(device), "ibv_open_device");
                    return true;
                }
            }
            return false;
        } finally {
            Ibv.ibv_free_device_list(list);
        }
    }

    @Override
    public void load(String library) {
        NativeLibrary.getInstance(library);
    }

    @Override
    public boolean hasDriver(String device) throws IOException {
        return find(device, LongUnaryOperator.identity());
    }

    @Override
    public Limits limits(Port port) throws IOException {
        long context = open(port.device());
        try {
            return Limits.query(context, port.number());
        } finally {
            Ibv.ibv_close_device(context);
        }
    }
}
