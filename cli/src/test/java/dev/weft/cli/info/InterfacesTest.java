package dev.weft.cli.info;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Program;
import dev.weft.cli.Program.Outcome;
import dev.weft.tests.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is listed on a host with many interfaces: a new network namespace, whose names sort against their ranks. */
class InterfacesTest {
    private static final String HOST = """
            ip link add name docker0 type veth peer name autoconf
            ip link add name wan type veth peer name storage
            for nic in docker0 autoconf wan storage; do ip link set $nic addrgenmode none; ip link set $nic up; done
            for nic in docker0 autoconf wan storage; do
              until ip link show $nic | grep -q 'state UP'; do sleep 0.05; done
            done
            ip link set lo up
            ip address add fe80::7/64 dev wan nodad
            """;
    private static final String IPV4 = """
            ip address add 172.17.0.1/16 dev docker0
            ip address add 169.254.7.7/16 dev autoconf
            ip address add 192.168.77.1/24 dev storage
            ip address add 10.77.1.1/24 dev wan
            ip route add default via 10.77.1.2
            """;
    private static final String IPV6_ONLY = """
            ip -4 address flush dev lo
            ip address add fd00:d0c::1/64 dev docker0 nodad
            ip address add fd77:1::1/64 dev wan nodad
            ip -6 route add default via fe80::1 dev wan
            """;
    private static final Pattern RECORD = Pattern.compile("provider: (\\S+)\\s+fabric: (\\S+)\\s+domain: (\\S+)");

    @TempDir
    private Path directory;

    @BeforeAll
    static void needsNamespaces() throws Exception {
        Prerequisites.requireCommand("unshare -n ip link", "root, iproute2 and util-linux");
    }

    @Test
    void theDefaultRouteComesFirstAndBridgesAndLinkLocalAddressesLast() throws Exception {
        List<String> offers = offers(IPV4, Map.of(), "");
        assertThat(offers.get(0)).isEqualTo("sockets wan 10.77.1.0/24");
        for (String provider : List.of("sockets ", "udp ")) {
            assertThat(offers.stream().filter(offer -> offer.startsWith(provider)))
                    .map(offer -> offer.substring(provider.length()))
                    .containsExactly(
                            "wan 10.77.1.0/24",
                            "storage 192.168.77.0/24",
                            "autoconf 169.254.0.0/16",
                            "docker0 172.17.0.0/16",
                            "wan fe80::/64",
                            "lo 127.0.0.0/8",
                            "lo ::1/128");
        }
    }

    @Test
    void aDestinationPutsItsRouteFirst() throws Exception {
        assertThat(offers(IPV4, Map.of(), "-n 172.17.0.2")).startsWith("sockets docker0 172.17.0.0/16");
    }

    @Test
    void aHostWithOnlyIpv6HasTheSameOrder() throws Exception {
        assertThat(offers(IPV6_ONLY, Map.of("FI_PROVIDER", "sockets, udp"), ""))
                .containsExactly(
                        "sockets wan fd77:1::/64",
                        "sockets docker0 fd00:d0c::/64",
                        "sockets wan fe80::/64",
                        "udp wan fd77:1::/64",
                        "udp docker0 fd00:d0c::/64",
                        "udp wan fe80::/64",
                        "sockets lo ::1/128",
                        "udp lo ::1/128");
    }

    @Test
    void oneSettingChoosesForAllUnlessAProviderHasItsOwn() throws Exception {
        assertThat(offers(IPV4, Map.of("FI_IFACE", "Storage"), "-p ^shm"))
                .containsExactly("sockets storage 192.168.77.0/24", "udp storage 192.168.77.0/24");
        assertThat(offers(IPV4, Map.of("FI_IFACE", "storage", "FI_UDP_IFACE", "docker0"), "-p ^shm"))
                .containsExactly("sockets storage 192.168.77.0/24", "udp docker0 172.17.0.0/16");
    }

    @Test
    void anUnknownInterfaceIsAnsweredWithThoseThatAreUp() throws Exception {
        assertThat(run(IPV4, Map.of("FI_IFACE", "eth0"), "-p ^shm").failure(61))
                .contains("FI_IFACE=eth0 leaves no interface that is up", "storage");
    }

    private List<String> offers(String addresses, Map<String, String> environment, String arguments) throws Exception {
        return RECORD.matcher(run(addresses, environment, arguments).success())
                .results()
                .map(offer -> offer.group(1) + " " + offer.group(3) + " " + offer.group(2))
                .toList();
    }

    private Outcome run(String addresses, Map<String, String> environment, String arguments) throws Exception {
        Path host = Files.writeString(directory.resolve("host"), HOST + addresses + "exec \"$@\"\n");
        try (Program program =
                Program.tool("unshare -n sh -e " + host, FiInfo.class, environment, "-t rdm " + arguments)) {
            return program.finish();
        }
    }
}
