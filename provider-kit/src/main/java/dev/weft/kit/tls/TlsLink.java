package dev.weft.kit.tls;

import dev.weft.Address;
import dev.weft.kit.link.Link;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * TLS 1.3 over any link, as a byte stream. It passes on nothing that the link offers natively, since that would go
 * around the encryption. It sends no {@code close_notify}: the engine's goodbye tells an end from a cut.
 */
public final class TlsLink implements Link {
    /** What fits one record, with the padding that the JDK adds. */
    private static final int MAX_FRAME_BYTES = 16_000;

    private static final Reader TAKES_NOTHING = (buffer, offset, length) -> 0;

    private final Link carrier;
    private final Records records;
    private final Reader decrypt = this::decrypt;
    private Runnable onReady = () -> {};
    private Reader reader = TAKES_NOTHING;
    private ByteBuffer plain = Records.empty();
    private boolean owesOutput;
    private boolean awaitsRoom;
    private @Nullable SSLException failure;

    /** Takes over a connected link. Both ends must show a certificate that the other's context trusts. */
    public TlsLink(Link carrier, SSLContext context, boolean dialled) throws SSLException {
        this.carrier = carrier;
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(dialled);
        engine.setNeedClientAuth(true);
        engine.setEnabledProtocols(new String[] {"TLSv1.3"});
        engine.beginHandshake();
        records = new Records(engine);
    }

    /** The hosts that the peer's certificate is for, once connected. */
    public CertifiedNames peerNames() throws SSLPeerUnverifiedException {
        return CertifiedNames.of((X509Certificate) records.engine.getSession().getPeerCertificates()[0]);
    }

    /** The dialler's certificate and then the listener's, once connected. */
    public byte[] certificates() throws SSLException {
        SSLSession session = records.engine.getSession();
        if (session.getLocalCertificates() == null) {
            throw new SSLException("this end's SSLContext has no certificate that the peer would take");
        }
        Certificate own = session.getLocalCertificates()[0];
        Certificate peer = session.getPeerCertificates()[0];
        ByteArrayOutputStream both = new ByteArrayOutputStream();
        try {
            for (Certificate each : records.engine.getUseClientMode() ? List.of(own, peer) : List.of(peer, own)) {
                both.writeBytes(each.getEncoded());
            }
        } catch (CertificateEncodingException e) {
            throw new SSLException(e);
        }
        return both.toByteArray();
    }

    @Override
    public void onReady(Runnable callback) {
        onReady = callback;
        carrier.onReady(callback);
    }

    @Override
    public boolean finishConnect() throws IOException {
        owesOutput |= records.converse();
        while (records.engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            if (poll(TAKES_NOTHING) == 0 && arm(true)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void admit() {
        records.admit();
        carrier.admit();
    }

    @Override
    public int maxFrameBytes() {
        return MAX_FRAME_BYTES;
    }

    @Override
    public int claim(int bytes) {
        if (failure != null || (plain.position() + bytes > MAX_FRAME_BYTES && !sealAndPass())) {
            return FULL;
        }
        if (plain.remaining() < bytes) {
            plain = Records.withRoom(plain, Math.min(bytes + plain.capacity(), MAX_FRAME_BYTES - plain.position()));
        }
        return plain.position();
    }

    @Override
    public ByteBuffer sendBuffer() {
        return plain;
    }

    @Override
    public void commit(int bytes) {
        plain.position(plain.position() + bytes);
    }

    @Override
    public boolean flush() {
        return sealAndPass() && carrier.flush();
    }

    /** Returns whether the carrier now has all that was committed. */
    private boolean sealAndPass() {
        if (failure != null || !pass()) {
            return false;
        }
        try {
            records.seal(plain.flip());
        } catch (SSLException e) {
            failure = e;
            onReady.run();
        }
        plain.clear();
        return failure == null && pass();
    }

    private boolean pass() {
        ByteBuffer sealed = records.sealed;
        int passed = 0;
        while (passed < sealed.position()) {
            int bytes = Math.min(sealed.position() - passed, carrier.maxFrameBytes());
            int at = carrier.claim(bytes);
            if (at == FULL) {
                awaitsRoom = true;
                break;
            }
            carrier.sendBuffer().put(at, sealed, passed, bytes);
            carrier.commit(bytes);
            passed += bytes;
        }
        boolean all = discard(sealed, passed) == 0;
        if (all && awaitsRoom) {
            awaitsRoom = false;
            onReady.run(); // The room that a failed claim waits for, which the carrier will no longer report.
        }
        return all;
    }

    /** Drops the first bytes that a buffer holds, and returns how many are left. */
    private static int discard(ByteBuffer buffer, int bytes) {
        return bytes == 0
                ? buffer.position()
                : buffer.flip().position(bytes).compact().position();
    }

    @Override
    public int poll(Reader consumer) throws IOException {
        if (failure != null) {
            throw failure;
        }
        reader = consumer;
        try {
            int moved = 1;
            if (deliver()) {
                onReady.run(); // The carrier has not had its turn.
            } else {
                moved = carrier.poll(decrypt);
            }
            owesOutput = owesOutput && !(pass() && carrier.flush());
            return moved;
        } catch (SSLException e) {
            failure = e;
            sendAlert();
            throw e;
        }
    }

    private int decrypt(ByteBuffer buffer, int offset, int length) throws IOException {
        int taken = 0;
        while (true) {
            int bytes = records.receive(buffer, offset + taken, length - taken);
            taken += bytes;
            if ((!deliver() && bytes == 0) || taken == length) {
                return taken;
            }
        }
    }

    /** Opens the records that are here, for as long as the reader takes them. Returns whether anything moved. */
    private boolean deliver() throws IOException {
        for (boolean any = false; ; any = true) {
            int unsentBytes = records.sealed.position();
            boolean opened = records.open();
            owesOutput |= records.sealed.position() > unsentBytes;
            ByteBuffer input = records.opened;
            int taken = input.position() == 0 ? 0 : reader.read(input, 0, input.position());
            discard(input, taken);
            if (!opened && taken == 0) {
                return any;
            }
        }
    }

    /** Tells the peer why, if the engine has words for it. */
    private void sendAlert() {
        try {
            records.converse();
        } catch (SSLException again) {
            // The peer sees the link end instead.
        }
        pass();
        carrier.flush();
    }

    @Override
    public void disarm() {
        carrier.disarm();
    }

    @Override
    public boolean arm(boolean wantInput) {
        return carrier.arm(wantInput);
    }

    @Override
    public boolean pollsMemory() {
        return carrier.pollsMemory();
    }

    @Override
    public boolean gathers() {
        return true;
    }

    @Override
    public boolean outlivesClose() {
        return carrier.outlivesClose();
    }

    @Override
    public boolean seesPeerDeath() {
        return carrier.seesPeerDeath();
    }

    @Override
    public boolean expiresUnpolled() {
        return carrier.expiresUnpolled();
    }

    @Override
    public boolean isUnanswered() {
        return carrier.isUnanswered();
    }

    @Override
    public Counts counts() {
        return carrier.counts();
    }

    @Override
    public Address peerAddress(Address claimed) {
        return carrier.peerAddress(claimed);
    }

    @Override
    public void shutdownOutput() {
        carrier.shutdownOutput();
    }

    @Override
    public void close() {
        onReady = () -> {};
        carrier.close();
    }

    @Override
    public void abort() {
        onReady = () -> {};
        carrier.abort();
    }
}
