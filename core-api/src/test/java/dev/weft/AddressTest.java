package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "sockets://node7:7400, sockets, node7, 7400",
        "sockets://10.0.0.1:0, sockets, 10.0.0.1, 0",
        "sockets://[::1]:65535, sockets, ::1, 65535",
        "udp://[fe80::1%2]:9, udp, fe80::1%2, 9",
        "sockets://[::1], sockets, ::1, -1",
        "shm://Cache, shm, Cache, -1",
        "unix:///run/a.sock, unix, /run/a.sock, -1"
    })
    void theTextIsPinned(String text, String scheme, String host, int port) {
        assertThat(Address.parse(text))
                .isEqualTo(new Address(scheme, host, port))
                .hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {" tcp://node7:80\n", "TCP://node7:80", "tcp://node7:80/", "tcp://node7:080"})
    void textAsPeopleTypeItIsRead(String text) {
        assertThat(Address.parse(text)).hasToString("tcp://node7:80");
    }

    @ParameterizedTest
    @CsvSource({
        "'', provider://host:port",
        "node7:7400, provider://host:port",
        "sockets://, provider://host:port",
        "sockets://:7400, provider://host:port",
        "sockets://::1:7400, sockets://[::1]:7400",
        "sockets://node7:http, provider://host:port",
        "sockets://node7:-1, provider://host:port",
        "sockets://node7:99999999999, provider://host:port",
        "sockets://node7:65536, port 65536 is outside 0 to 65535",
        "sockets://node 7:1, is not a host",
        "7up://node7:1, is not a provider's name"
    })
    void badTextIsRefusedWithTheReason(String text, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse(text))
                .withMessageContaining(reason);
    }

    @Test
    void aHostHoldsNoSpaceThatParsingWouldStrip() {
        assertThatIllegalArgumentException().isThrownBy(() -> new Address("shm", "name" + (char) 0x2000, -1));
    }

    @Test
    void everyAddressThatCanBeMadeRoundTripsThroughText() {
        Random random = new Random(1);
        String alphabet = "aZ09.-_:%/@#é";
        for (int round = 0; round < 5000; round++) {
            StringBuilder host = new StringBuilder();
            random.ints(random.nextInt(8), 0, alphabet.length()).forEach(i -> host.append(alphabet.charAt(i)));
            host.append(random.nextBoolean() ? '1' : ':');
            Address address = new Address("p", host.toString(), random.nextBoolean() ? -1 : random.nextInt(65536));
            assertThat(Address.parse(address.toString())).isEqualTo(address);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0:0:0:0:0:0:0:0, ::",
        "2001:DB8:0:0:0:0:0:0, 2001:db8::",
        "2001:db8:0:1:1:1:1:1, 2001:db8:0:1:1:1:1:1",
        "2001:0:0:1:0:0:0:1, 2001:0:0:1::1",
        "2001:db8:0:0:1:0:0:1, 2001:db8::1:0:0:1",
        "10:0:0:10:0:0:0:100, 10:0:0:10::100",
        "2001:db8::1%3, 2001:db8::1",
        "fe80::1%3, fe80::1%3"
    })
    void anIpv6AddressHasOneShortText(String literal, String text) {
        assertThat(Address.of("p", new InetSocketAddress(literal, 1)).host()).isEqualTo(text);
    }

    @Test
    void anUnresolvedSocketKeepsItsName() {
        assertThat(Address.of("p", InetSocketAddress.createUnresolved("node7", 1)))
                .hasToString("p://node7:1");
    }

    @ParameterizedTest
    @CsvSource({
        "sockets://10.1.2.3:47592, 0200b9e80a0102030000000000000000",
        "sockets://[::1]:7400, 0a001ce8000000000000000000000000000000000000000100000000",
        "sockets://[fe80::1%3]:1, 0a00000100000000fe80000000000000000000000000000103000000"
    })
    void theSocketAddressBytesArePinned(String text, String hex) {
        assumeTrue(ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN, "the literals are little-endian");
        assertThat(Address.parse(text).toSocketAddressBytes()).asHexString().isEqualToIgnoringCase(hex);
        assertThat(Address.fromSocketAddressBytes("sockets", HexFormat.of().parseHex(hex)))
                .hasToString(text);
    }

    @Test
    void socketsRoundTripThroughTextAndBytes() throws UnknownHostException {
        Random random = new Random(2);
        for (int round = 0; round < 2000; round++) {
            byte[] ip = new byte[random.nextBoolean() ? 4 : 16];
            for (int i = 0; i < ip.length; i++) {
                ip[i] = (byte) (random.nextInt(3) == 0 ? random.nextInt(256) : 0);
            }
            InetSocketAddress socket = new InetSocketAddress(InetAddress.getByAddress(ip), random.nextInt(65536));
            Address address = Address.of("p", socket);
            assertThat(Address.parse(address.toString()).toSocketAddress()).isEqualTo(socket);
            assertThat(Address.fromSocketAddressBytes("p", address.toSocketAddressBytes()))
                    .isEqualTo(address);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "02",
                "02001ce87f000001",
                "01001ce87f0000010000000000000000",
                "0a001ce87f0000010000000000000000"
            })
    void otherBytesAreRefused(String hex) {
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> Address.fromSocketAddressBytes("p", HexFormat.of().parseHex(hex)))
                .withMessageContaining("neither a sockaddr_in");
    }
}
