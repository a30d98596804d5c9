package dev.weft.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.Address;
import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.Discovery;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Provider;
import dev.weft.psm.PsmProvider;
import dev.weft.sockets.SocketsProvider;
import dev.weft.tests.Prerequisites;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Discovery on made-up hosts. */
class DiscoveryTest {
    private MadeUpHost host;

    @BeforeEach
    void makeHost(@TempDir Path root) {
        host = new MadeUpHost(root);
    }

    private Discovery discover() {
        return Fabrics.discover(Hints.any(), List.of(host));
    }

    private List<String> offers() {
        return discover().infos().stream().map(info -> info.offer().toString()).toList();
    }

    private void assertOneReason(String... words) {
        assertThat(discover().rejections()).singleElement().asString().contains(words);
    }

    private void workingCard() throws IOException {
        host.infiniband("mlx4_0", "mlx4_core");
        host.ipOverInfiniband("ib0", "10.1.0.5");
    }

    @Test
    void withNoDeviceNoLibraryIsLoaded() {
        assertOneReason("no RDMA device", "rdma link add");
        assertThat(host.loaded).isEmpty();
    }

    @Test
    void anActivePortIsOfferedWithItsLayerSpeedAndLimits() throws IOException {
        workingCard();
        assertThat(discover().rejections()).isEmpty();
        assertThat(offers())
                .containsExactlyInAnyOrder(
                        "RDM on mlx4_0 (InfiniBand 10.1.0.0/24)",
                        "MSG on mlx4_0 (InfiniBand 10.1.0.0/24)",
                        "DGRAM on mlx4_0 (InfiniBand)");
        assertThat(discover().infos()).allSatisfy(info -> {
            assertThat(info.offer().device().speedMbps()).isEqualTo(40_000);
            assertThat(info.offer().device().kind()).isEqualTo(Device.Kind.NATIVE_FABRIC);
            assertThat(info.offer().capabilities().contains(Capability.SHARED_KEY))
                    .isEqualTo(info.offer().type() == EndpointType.RDM);
        });
        assertThat(discover().infos())
                .map(info -> info.offer().maxMessageBytes())
                .containsExactlyInAnyOrder(Integer.MAX_VALUE, 1 << 30, 2048);
    }

    @Test
    void aDeviceButNoLibrary() throws IOException {
        workingCard();
        host.missingLibraries.add(Ibv.LIBRARY);
        assertOneReason("mlx4_0 cannot be used", "libibverbs.so.1 does not load", "No such file", "libibverbs1");
        assertThat(offers()).isEmpty();
    }

    @Test
    void withoutRdmaCmOnlyDatagramsAreLeft() throws IOException {
        workingCard();
        host.missingLibraries.add(Cma.LIBRARY);
        assertOneReason("MSG and RDM", "librdmacm.so.1 does not load", "librdmacm1");
        host.missingLibraries.clear();
        Files.delete(host.root.resolve("dev/infiniband/rdma_cm"));
        assertOneReason("rdma_cm does not exist", "modprobe rdma_ucm");
        assertThat(offers()).containsExactly("DGRAM on mlx4_0 (InfiniBand)");
    }

    @Test
    void aLibraryButNoDriverForOneDevice() throws IOException {
        workingCard();
        host.iwarp("cxgb4_0", "eth2");
        host.withoutDriver.add("cxgb4_0");
        assertOneReason("no user-space driver for cxgb4_0 (cxgb4)", "ibverbs-providers");
        assertThat(offers()).hasSize(3);
    }

    @Test
    void noPermissionNoDeviceFileAndNoKernelInterface() throws IOException {
        workingCard();
        host.forbiddenFiles.add("uverbs0");
        assertOneReason("no permission", "dev/infiniband/uverbs0", "chmod");
        Files.delete(host.root.resolve("dev/infiniband/uverbs0"));
        assertOneReason("uverbs0 does not exist", "container");
        Files.delete(host.root.resolve("sys/class/infiniband_verbs/uverbs0/ibdev"));
        assertOneReason("no interface for programs", "modprobe ib_uverbs");
        assertThat(offers()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1: DOWN, is DOWN, cable", "2: INIT, is INIT, subnet manager"})
    void aSecondPortThatIsNotActive(String state, String reason, String remedy) throws IOException {
        workingCard();
        host.port("mlx4_0", 2, "InfiniBand", "2.5 Gb/sec (1X SDR)");
        host.writePort("mlx4_0", 2, "state", state);
        assertOneReason("port 2 of mlx4_0 " + reason, remedy);
        assertThat(offers()).hasSize(3);
        host.writePort("mlx4_0", 2, "state", "4: ACTIVE");
        assertThat(offers()).contains("DGRAM on mlx4_0:2 (InfiniBand)");
    }

    @Test
    void aDeviceWithoutSharedReceiveQueuesHasNoRdm() throws IOException {
        workingCard();
        host.sharedQueueDepth = 0;
        assertOneReason("mlx4_0 has no shared receive queues", "MSG");
        assertThat(offers()).hasSize(2).noneMatch(offer -> offer.startsWith("RDM"));
    }

    @Test
    void noIpAddress() throws IOException {
        host.iwarp("cxgb4_0", "eth2");
        host.address("eth0", "10.0.0.5");
        assertOneReason("cxgb4_0 has no IP address", "rdma_cm", "ip address add ADDRESS/PREFIX dev eth2");
        assertThat(offers()).isEmpty();
    }

    @Test
    void aLockedMemoryLimitThatIsTooLowUnlessTheProcessIsExempt() throws IOException {
        workingCard();
        host.write("proc/self/limits", "Max locked memory         32768                32768                bytes");
        assertOneReason("locked-memory limit of 32768 bytes", "ulimit -l");
        assertThat(offers()).isEmpty();
        host.write("proc/self/status", "Name:\tjava\nCapEff:\t0000000000004000\nCapBnd:\t0");
        assertThat(offers()).hasSize(3);
    }

    @Test
    void roceUsesTheVersion2EntryOfItsAddress() throws IOException {
        host.roce("mlx5_0");
        String linkLocal = "fe80:0000:0000:0000:0202:c9ff:fe00:0001";
        String mapped = "0000:0000:0000:0000:0000:ffff:0a02:0005";
        host.gid("mlx5_0", 0, linkLocal, "IB/RoCE v1", "eth1");
        host.gid("mlx5_0", 1, linkLocal, "RoCE v2", "eth1");
        host.gid("mlx5_0", 2, mapped, "IB/RoCE v1", "eth1.7");
        host.gid("mlx5_0", 10, mapped, "RoCE v2", "eth1.7");
        host.writePort("mlx5_0", 1, "gids/4", "0000:0000:0000:0000:0000:0000:0000:0000");
        host.address("eth1.7", "10.2.0.5");
        Port port = new Sysfs(host.root).port("mlx5_0").orElseThrow();
        assertThat(port.gidFor(null).index()).isEqualTo(10);
        assertThat(port.gidFor(InetAddress.getByName(linkLocal)).index()).isOne();
        assertThat(offers()).contains("RDM on mlx5_0 (RoCE 10.2.0.0/24)", "DGRAM on mlx5_0 (RoCE)");

        host.write("sys/class/infiniband/mlx5_0/parent", "eth1");
        assertThat(discover().best().offer().device().kind()).isEqualTo(Device.Kind.EMULATED_RDMA);
    }

    @Test
    void anOrdinaryNicAnIwarpCardAndAQlogicCardEachAppearUnderTheirProviders() throws Exception {
        Prerequisites.require(
                Files.exists(Path.of("/usr/include/psm.h")), "PSM is missing: apt-get install libpsm-infinipath1-dev");
        host.iwarp("cxgb4_0", "eth2");
        host.address("eth2", "10.3.0.5");
        host.infiniband("qib0", "ib_qib");
        host.write("dev/ipath0", "");
        Constructor<PsmProvider> onTree = PsmProvider.class.getDeclaredConstructor(Path.class);
        onTree.setAccessible(true);
        List<Provider> providers = List.of(new SocketsProvider(), host, onTree.newInstance(host.root));
        Hints hints = Hints.of(EndpointType.RDM);
        assertThat(Fabrics.discover(hints, providers).rejections())
                .anySatisfy(why -> assertThat(why.toString()).contains("qib0 has no IP address", "modprobe ib_ipoib"));

        host.ipOverInfiniband("ib0", "10.1.0.5");
        assertThat(Fabrics.discover(hints, providers).infos())
                .map(info ->
                        info.provider().name() + " " + info.offer().device().domain())
                .startsWith("psm qib0", "verbs cxgb4_0", "verbs qib0")
                .contains("sockets lo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"verbs://qp17@10.0.0.1", "verbs://qp16777215@lid5", "verbs://[qp2@fd00::1]"})
    void aDatagramAddressRoundTrips(String text) {
        assertThat(UdAddress.parse(Address.parse(text)).toAddress("verbs")).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"verbs://10.0.0.1:7400", "verbs://qp16777216@lid5", "verbs://qp1@lid0", "verbs://qp1@node7"})
    void anotherAddressIsRefusedWithAnExample(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> UdAddress.parse(Address.parse(text)))
                .withMessageContaining("verbs://qp17@10.0.0.1");
    }
}
