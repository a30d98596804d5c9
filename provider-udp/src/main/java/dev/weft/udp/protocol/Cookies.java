package dev.weft.udp.protocol;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.random.RandomGenerator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.agrona.collections.LongHashSet;

/**
 * Proof that a dialler receives at the address that it sends from. Giving one out keeps no state. A cookie is good for
 * one connection, in the period in which it was made and in the next.
 */
final class Cookies {
    private static final long PERIOD_NS = 10_000_000_000L;

    /** A period ends early after this many, which bounds what a flood of connections leaves behind. */
    private static final int MAX_SPENT = 1 << 15;

    private static final String ALGORITHM = "HmacSHA256";

    private final Mac mac;
    private LongHashSet spent = new LongHashSet();
    private LongHashSet spentBefore = new LongHashSet();
    private long spentPeriod;
    private long periodsCutShort;

    Cookies(RandomGenerator random) {
        byte[] secret = new byte[32];
        random.nextBytes(secret);
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new AssertionError("every Java has " + ALGORITHM, e);
        }
    }

    private long period(long nowNs) {
        return Math.floorDiv(nowNs, PERIOD_NS) + periodsCutShort;
    }

    /** An odd number, which becomes the connection's id at the listener. */
    long issue(InetSocketAddress dialler, long nonce, long nowNs) {
        mac.update(dialler.getAddress().getAddress());
        mac.update(ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(dialler.getPort())
                .putLong(nonce)
                .putLong(period(nowNs))
                .flip());
        return ByteBuffer.wrap(mac.doFinal()).getLong() | 1;
    }

    /** Whether the cookie is this dialler's, recent and unused. Afterwards it is used. */
    boolean redeem(long cookie, InetSocketAddress dialler, long nonce, long nowNs) {
        if (cookie != issue(dialler, nonce, nowNs) && cookie != issue(dialler, nonce, nowNs - PERIOD_NS)) {
            return false;
        }
        if (period(nowNs) != spentPeriod) {
            spentPeriod = period(nowNs);
            spentBefore = spent;
            spent = new LongHashSet();
        }
        boolean unused = !spentBefore.contains(cookie) && spent.add(cookie);
        periodsCutShort += spent.size() == MAX_SPENT ? 1 : 0;
        return unused;
    }
}
