package dev.weft.kit.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Address;
import java.net.SocketException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnAddressesTest {
    @ParameterizedTest
    @CsvSource({
        "127.0.0.1:7400, sockets://127.0.0.1:7400, true",
        "127.0.0.1:7400, udp://127.0.0.1:7400, false",
        "0.0.0.0:7400, sockets://[::1]:7400, false",
        "127.0.0.1:7400, sockets://127.0.0.1:7401, false",
        "127.0.0.1:7400, sockets://127.0.0.2:7400, false",
        "127.0.0.1:7400, sockets://198.51.100.1:80, true",
        "127.0.0.1:7400, sockets://198.51.100.1:7400, false",
        "0.0.0.0:7400, sockets://127.0.0.2:7400, true",
        "0.0.0.0:7400, sockets://127.0.0.2:7401, false",
        "0.0.0.0:7400, sockets://198.51.100.2:7400, false",
        "[::]:7400, sockets://[::1]:7400, true",
        "[fe80::1%2]:7400, sockets://[fe80::1%5]:7400, true"
    })
    void aListenerAnswersOnlyToAddressesThatLeadToIt(String bound, String dialled, boolean own) throws SocketException {
        OwnAddresses addresses = new OwnAddresses(
                Address.parse("sockets://127.0.0.1:7400"),
                Address.parse("sockets://" + bound),
                List.of(Address.parse("sockets://198.51.100.1:80")),
                0);
        assertThat(addresses.contains(Address.parse(dialled))).isEqualTo(own);
    }
}
