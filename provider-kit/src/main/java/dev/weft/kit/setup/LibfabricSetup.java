package dev.weft.kit.setup;

import static java.util.Objects.requireNonNull;

import dev.weft.Address;
import dev.weft.EndpointType;
import dev.weft.FabricException;
import dev.weft.kit.link.Link;
import dev.weft.kit.wire.Codec;
import dev.weft.kit.wire.LibfabricCodec;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The connection data of libfabric's {@code tcp} provider. For MSG it is the application's. For RDM it is 8 bytes: a
 * version, features, the dialler's listening port and a process id.
 */
final class LibfabricSetup {
    private static final int RDM_BYTES = 8;
    private static final int RXM_BYTES = 24;
    private static final byte RDM_VERSION = 1;

    /** The top bit tells an answer from libfabric 1.17's echo of the request. Only this answer allows rendezvous. */
    private static final byte AGREED_VERSION_1 = (byte) 0x81;

    private static final String RXM = "libfabric's ofi_rxm, whose protocol Weft does not speak: have it use provider "
            + "net of libfabric 1.17, provider tcp of a later release, or MSG endpoints at both ends";

    static final String UNPROTECTED =
            "libfabric, which has neither the shared key nor the TLS that this end insists on";

    private LibfabricSetup() {}

    // libfabric replaces a connection when the process id changes. The incarnation does that for a new endpoint too.
    private static byte[] rdmData(byte version, int port, Introduction self) {
        return ByteBuffer.allocate(RDM_BYTES)
                .put(version)
                .put((byte) 0)
                .putChar((char) port)
                .putInt((int) self.incarnation() >>> 1 | 1)
                .array();
    }

    static byte[] requestData(Introduction self) {
        return self.type() == EndpointType.MSG
                ? Introduction.bytesOf(self.data())
                : rdmData(RDM_VERSION, self.address().port(), self);
    }

    static byte[] acceptData(Introduction self, byte[] request) {
        return self.type() == EndpointType.MSG
                ? Introduction.bytesOf(self.data())
                : rdmData(
                        request[0] == 0 ? 0 : AGREED_VERSION_1,
                        ByteBuffer.wrap(request).getChar(2),
                        self);
    }

    static byte[] rejectData(EndpointType type, Refusal refusal, byte[] request) {
        return type != EndpointType.MSG && request.length == RDM_BYTES ? request : Introduction.bytesOf(refusal.data());
    }

    static Codec codec(EndpointType type, byte[] acceptData) {
        boolean rdm = type == EndpointType.RDM;
        return new LibfabricCodec(rdm, rdm && acceptData[0] == AGREED_VERSION_1);
    }

    /** An RDM endpoint rejects only to settle a race or a repeat, and echoes the request when it does. */
    static Refusal refusal(Introduction self, SetupMessage reject) throws ProtocolException {
        if (self.type() == EndpointType.MSG) {
            return new Refusal(
                    Refusal.Kind.REJECTED, "it rejected the request", Introduction.checkedData(reject.data()));
        }
        return reject.data().length == RDM_BYTES
                ? Refusal.of(Refusal.Kind.NOT_NOW, "it is dialling too, or still has an earlier connection")
                : Refusal.of(
                        Refusal.Kind.INCOMPATIBLE,
                        "it rejected an RDM request, so it is either a MSG listener or " + RXM);
    }

    static Address source(SetupMessage request, Surroundings surroundings, Link.@Nullable TcpEnds ends)
            throws ProtocolException {
        check(request, surroundings.type(), ends);
        int port = surroundings.type() == EndpointType.MSG
                ? 0
                : ByteBuffer.wrap(request.data()).getChar(2);
        return Introduction.tcpSource(surroundings.scheme(), requireNonNull(ends), surroundings.type(), port);
    }

    static Introduction introduction(
            SetupMessage message, EndpointType type, Address address, Link.@Nullable TcpEnds ends)
            throws ProtocolException {
        check(message, type, ends);
        return type == EndpointType.MSG
                ? new Introduction(type, address, 0, false, 0, 0, Introduction.checkedData(message.data()))
                : new Introduction(
                        type, address, ByteBuffer.wrap(message.data()).getInt(4), false, 0, 0, Introduction.NO_DATA);
    }

    private static void check(SetupMessage message, EndpointType type, Link.@Nullable TcpEnds ends)
            throws ProtocolException {
        if (ends == null) {
            throw new ProtocolException("the other end is not Weft");
        }
        int dataBytes = message.data().length;
        String fault = null;
        if (!message.isLittleEndian()) {
            fault = "a big-endian libfabric, which Weft does not speak to";
        } else if (type == EndpointType.DGRAM) {
            fault = "libfabric's tcp, which has no DGRAM endpoints: use RDM or MSG";
        } else if (type == EndpointType.RDM && dataBytes != RDM_BYTES) {
            fault = dataBytes == RXM_BYTES ? RXM : "a libfabric MSG endpoint, and this one is RDM";
        }
        if (fault != null) {
            // Without the port, which changes each time that a refused libfabric dials again.
            throw new FabricException(
                    "the peer at " + ends.remote().getAddress().getHostAddress() + " is " + fault);
        }
    }

    /** libfabric keeps the request from the higher address: by the IP address's bytes, then by listening port. */
    static boolean isHigher(Link.TcpEnds ends, int ownPort, int peerPort) {
        int byIp = Arrays.compareUnsigned(
                ends.local().getAddress().getAddress(),
                ends.remote().getAddress().getAddress());
        return byIp != 0 ? byIp > 0 : ownPort > peerPort;
    }
}
