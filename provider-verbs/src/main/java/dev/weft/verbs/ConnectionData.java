package dev.weft.verbs;

import java.nio.ByteBuffer;

/** A user's connection data as private data. InfiniBand pads that, so a length byte goes first, as in libfabric. */
final class ConnectionData {
    static final int MAX_BYTES = CmId.MAX_PRIVATE_DATA_BYTES - 1;

    private ConnectionData() {}

    static byte[] encode(ByteBuffer data) {
        return ByteBuffer.allocate(1 + data.remaining())
                .put((byte) data.remaining())
                .put(data.duplicate())
                .array();
    }

    /** Private data that cannot have a length byte is handed over whole. */
    static ByteBuffer decode(byte[] privateData) {
        ByteBuffer all = ByteBuffer.wrap(privateData).asReadOnlyBuffer();
        return privateData.length > 0 && (privateData[0] & 0xff) < privateData.length
                ? all.slice(1, privateData[0] & 0xff)
                : all;
    }
}
