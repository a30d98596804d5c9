package dev.weft.kit.setup;

import dev.weft.Address;
import dev.weft.Domain;
import dev.weft.EndpointType;
import dev.weft.kit.link.Link;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;

/**
 * What one end says of itself.
 *
 * @param type its endpoint type
 * @param address where it listens; once received, in the form by which this end knows it
 * @param incarnation a number that tells it from an earlier endpoint at the same address
 * @param answersHeartbeats whether it has automatic progress, so that its silence means death
 * @param connectionId a dialler's number for this connection
 * @param replacedId the connection to the same peer that the dialler has given up, or 0
 * @param data the connection data of a MSG endpoint, read-only
 */
public record Introduction(
        EndpointType type,
        Address address,
        long incarnation,
        boolean answersHeartbeats,
        long connectionId,
        long replacedId,
        ByteBuffer data) {

    /** No connection data. */
    public static final ByteBuffer NO_DATA = ByteBuffer.allocate(0).asReadOnlyBuffer();

    static byte[] bytesOf(ByteBuffer data) {
        byte[] bytes = new byte[data.remaining()];
        data.get(data.position(), bytes);
        return bytes;
    }

    static ByteBuffer checkedData(byte[] data) throws ProtocolException {
        if (data.length > Domain.MAX_CONNECTION_DATA_BYTES) {
            throw new ProtocolException(data.length + " bytes of connection data are too many");
        }
        return ByteBuffer.wrap(data).asReadOnlyBuffer();
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(type.name());
        out.writeUTF(address.toString());
        out.writeLong(incarnation);
        out.writeBoolean(answersHeartbeats);
        out.writeLong(connectionId);
        out.writeLong(replacedId);
        out.write(bytesOf(data));
        return bytes.toByteArray();
    }

    static Introduction decode(byte[] bytes, UnaryOperator<Address> knownAs) throws ProtocolException {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            EndpointType type = EndpointType.valueOf(in.readUTF());
            Address address = knownAs.apply(Address.parse(in.readUTF()));
            return new Introduction(
                    type,
                    address,
                    in.readLong(),
                    in.readBoolean(),
                    in.readLong(),
                    in.readLong(),
                    checkedData(in.readAllBytes()));
        } catch (IOException | IllegalArgumentException e) {
            throw new ProtocolException("the peer's introduction is malformed: " + e);
        }
    }

    static Address tcpSource(String scheme, Link.TcpEnds ends, EndpointType type, int listeningPort) {
        return Address.of(
                scheme,
                type == EndpointType.MSG
                        ? ends.remote()
                        : new InetSocketAddress(ends.remote().getAddress(), listeningPort));
    }
}
