package dev.weft.psm.library;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.weft.FabricException;
import dev.weft.kit.natives.NativeFunction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;

/**
 * A native endpoint and its matched queue, for one thread at a time. It stays open until the process ends: after a
 * peer's death PSM takes a minute to close, and it aborts when it is reopened.
 */
public final class MatchedQueue {
    /** The status of a call that worked. */
    public static final int OK = Abi.OK;

    /** The shortest that the libraries honour. */
    private static final long CONNECT_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(2);

    /** How long the libraries wait for a device file to appear, or for a busy adapter. */
    private static final long OPEN_TIMEOUT_NS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final int PEEKED_REQUEST = Abi.STATUS_BYTES;
    private static final int POSTED_REQUEST = PEEKED_REQUEST + Long.BYTES;

    private final PsmLibrary library;
    private final Setup setup;
    private final long endpoint;
    private final long epid;
    private final long queue;
    private final NativeFunction send;
    private final NativeFunction isend;
    private final NativeFunction irecv;
    private final NativeFunction ipeek;
    private final NativeFunction iprobe;
    private final NativeFunction test;

    /** A status, and then two requests. */
    private final ByteBuffer results =
            ByteBuffer.allocateDirect(POSTED_REQUEST + Long.BYTES).order(ByteOrder.nativeOrder());

    private final long resultsAddress = NativeFunction.addressOf(results);
    private boolean holdsPeeked;

    /**
     * Opens the endpoint.
     *
     * @throws FabricException if the library refuses, or would crash
     */
    public MatchedQueue(Setup setup) {
        this.setup = setup;
        library = PsmLibrary.load(setup.generation(), setup.libraryFile());
        if (setup.usesShm() && library.crashesWithShm()) {
            throw new FabricException(
                    "Debian's libpsm_infinipath crashes when it opens its shm device: leave shm out of "
                            + setup.generation().devicesVariable() + ", or name another build with FI_PSM_LIBRARY");
        }
        Libc.setenv(setup.generation().devicesVariable(), setup.devices(), true);
        library.initialize(setup.port() != null);
        long[] opened = new long[1];
        long[] id = new long[1];
        Pointer options = openOptions();
        byte[] key = ByteBuffer.allocate(Abi.UUID_BYTES)
                .putLong(setup.jobKey().getMostSignificantBits())
                .putLong(setup.jobKey().getLeastSignificantBits())
                .array();
        library.check("ep_open", Libc.keepingSignalHandlers(() -> library.invoke("ep_open", key, options, opened, id)));
        endpoint = opened[0];
        epid = id[0];
        library.check("mq_init", library.invoke("mq_init", endpoint, Abi.MQ_ORDERMASK_ALL, 0L, 0, opened));
        queue = opened[0];
        send = library.bind("mq_send");
        isend = library.bind("mq_isend");
        irecv = library.bind("mq_irecv");
        ipeek = library.bind("mq_ipeek");
        iprobe = library.bind("mq_iprobe");
        test = library.bind("mq_test");
    }

    private Pointer openOptions() {
        Memory options = new Memory(Abi.OPTS_BYTES);
        options.clear();
        library.check("ep_open_opts_get_defaults", library.invoke("ep_open_opts_get_defaults", options));
        options.setLong(Abi.OPTS_TIMEOUT, OPEN_TIMEOUT_NS);
        options.setInt(Abi.OPTS_AFFINITY, Abi.EP_OPEN_AFFINITY_SKIP);
        Setup.Port port = setup.port();
        if (port != null) {
            options.setInt(Abi.OPTS_UNIT, port.unit());
            options.setInt(Abi.OPTS_PORT, port.number());
        }
        return options;
    }

    /** The library's name for this endpoint. */
    public long epid() {
        return epid;
    }

    /** Returns the handle by which to send to an endpoint. It blocks until that one polls, for at most two seconds. */
    public long connect(long peerEpid) throws IOException {
        Reachability.check(setup, epid, peerEpid);
        long[] handle = new long[1];
        int status = Libc.alone(() -> library.invoke(
                "ep_connect", endpoint, 1, new long[] {peerEpid}, 0L, new int[1], handle, CONNECT_TIMEOUT_NS));
        if (status != OK) {
            throw new IOException(describe("ep_connect", status));
        }
        return handle[0];
    }

    /** Sends a message that is small enough for the library to copy at once. Returns the status. */
    public int sendCopy(long destination, long tag, long address, int length) {
        return send.call(queue, destination, 0, tag, address, length);
    }

    /** Starts a send, which cannot be cancelled. The memory is the library's until the completion. Returns the status. */
    public int startSend(long destination, long tag, long address, int length, int context) {
        return isend.call(queue, destination, 0, tag, address, length, context, resultsAddress + POSTED_REQUEST);
    }

    /** Posts a receive for messages that have this tag in the bits of the mask. Returns the status. */
    public int startReceive(long tag, long mask, long address, int length, int context) {
        return irecv.call(queue, tag, mask, 0, address, length, context, resultsAddress + POSTED_REQUEST);
    }

    /** Whether such a message has arrived and found no receive. */
    public boolean hasUnmatched(long tag, long mask) {
        return iprobe.call(queue, tag, mask, resultsAddress, 0, 0) == OK;
    }

    /**
     * Makes progress, and moves to the next completion if there is one. The one before is freed only now, so that a
     * reply to it does not wait for that call.
     */
    public boolean nextCompletion() {
        if (holdsPeeked) {
            test.call(resultsAddress + PEEKED_REQUEST, 0);
        }
        holdsPeeked = ipeek.call(queue, resultsAddress + PEEKED_REQUEST, resultsAddress) != Abi.MQ_NO_COMPLETIONS;
        return holdsPeeked;
    }

    /** The context of the current completion. */
    public int context() {
        return (int) results.getLong(Abi.STATUS_CONTEXT);
    }

    /** The tag of the message that the current completion has received. */
    public long tag() {
        return results.getLong(Abi.STATUS_MSG_TAG);
    }

    /** The bytes that the current completion has received. */
    public int length() {
        return results.getInt(Abi.STATUS_NBYTES);
    }

    /** The status of the current completion. */
    public int status() {
        return results.getInt(Abi.STATUS_ERROR_CODE);
    }

    /** A call's status in words. The call is named without its prefix. */
    public String describe(String call, int status) {
        return library.describe(call, status);
    }
}
