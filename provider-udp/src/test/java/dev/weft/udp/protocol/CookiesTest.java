package dev.weft.udp.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class CookiesTest {
    @Test
    void aFloodExpiresCookiesEarlyAndMakesNoneGoodTwice() {
        Cookies cookies = new Cookies(new SplittableRandom(1));
        InetSocketAddress dialler = Network.address(1);
        long unused = cookies.issue(dialler, -1, 0);
        long first = cookies.issue(dialler, 0, 0);
        for (long nonce = 0; nonce < 70_000; nonce++) {
            assertThat(cookies.redeem(cookies.issue(dialler, nonce, 0), dialler, nonce, 0))
                    .isTrue();
            if (nonce % 1000 == 0) {
                assertThat(cookies.redeem(first, dialler, 0, 0)).isFalse();
            }
        }
        assertThat(cookies.redeem(unused, dialler, -1, 0)).isFalse();
    }
}
