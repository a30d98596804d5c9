package dev.weft.psm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.Discovery;
import dev.weft.Fabric;
import dev.weft.FabricException;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import dev.weft.Provider;
import dev.weft.Settings;
import dev.weft.psm.library.Generation;
import dev.weft.psm.library.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Discovery on made-up trees of sysfs and {@code /dev}, with the installed libraries. */
class DiscoveryTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    private void port(String adapter, int number, String state, String lid) throws IOException {
        String port = "sys/class/infiniband/" + adapter + "/ports/" + number;
        write(port + "/phys_state", state);
        write(port + "/lid", lid);
        write(port + "/rate", adapter.startsWith("qib") ? "40 Gb/sec (4X QDR)" : "100 Gb/sec (4X EDR)");
    }

    private void card(String adapter, String deviceFile) throws IOException {
        port(adapter, 1, "5: LinkUp", "0x1c");
        write("dev/" + deviceFile, "");
    }

    private Discovery discover(Hints hints, Provider provider) {
        return Fabrics.discover(hints, List.of(provider));
    }

    private static void assertAbsent(Discovery discovery, String... words) {
        assertThat(discovery.infos()).isEmpty();
        assertThat(discovery.rejections()).singleElement().asString().contains(words);
    }

    @Test
    void withoutAnAdapterNoLibraryIsLookedFor() throws IOException {
        card("mlx5_0", "mlx5_0");
        Hints hints = Hints.any().set(Psm2Provider.LIBRARY, "missing").set(PsmProvider.LIBRARY, "missing");
        assertAbsent(discover(hints, new Psm2Provider(root)), "no Omni-Path adapter", "PSM2_DEVICES=self,shm");
        assertAbsent(discover(hints, new PsmProvider(root)), "no TrueScale adapter", "PSM_DEVICES=self");
    }

    @Test
    void eachWorkingPortIsOfferedAsItsFabricsNativeInterface() throws IOException {
        Toolchain.requireLibraries();
        card("hfi1_0", "hfi1_0");
        card("qib1", "ipath1");
        port("qib1", 2, "5: LinkUp", "0x2");
        Info omniPath = discover(Hints.any(), new Psm2Provider(root)).best();
        assertThat(omniPath.offer().capabilities())
                .contains(Capability.REMOTE_COMM, Capability.ATOMIC, Capability.SHARED_KEY)
                .doesNotContain(Capability.TLS);
        assertThat(omniPath.offer().device())
                .returns("hfi1_0", Device::domain)
                .returns(Device.Kind.NATIVE_FABRIC, Device::kind)
                .returns(100_000L, Device::speedMbps);
        assertThat(discover(Hints.any(), new PsmProvider(root)).infos())
                .map(info -> Adapters.portOf(info.offer().device()))
                .containsExactly(new Setup.Port(1, 1), new Setup.Port(1, 2));
    }

    @ParameterizedTest
    @CsvSource({"2: Polling, 0x1, port 1 of hfi1_0 is down (2: Polling)", "5: LinkUp, 0x0, subnet manager"})
    void aPortThatDoesNotWorkIsExplained(String state, String lid, String reason) throws IOException {
        card("hfi1_0", "hfi1_0");
        port("hfi1_0", 1, state, lid);
        assertAbsent(discover(Hints.any(), new Psm2Provider(root)), reason);
    }

    @Test
    void aMissingDeviceFileIsExplained() throws IOException {
        port("qib0", 1, "5: LinkUp", "0x1");
        assertAbsent(discover(Hints.any(), new PsmProvider(root)), "no device file", "dev/ipath0");
    }

    @Test
    void aRenamedAdapterIsExplained() throws IOException {
        card("opap129s0", "hfi1_0");
        Path device = Files.createDirectories(root.resolve("sys/class/infiniband/opap129s0/device"));
        Files.createSymbolicLink(device.resolve("driver"), Path.of("../../../bus/pci/drivers/hfi1"));
        assertAbsent(discover(Hints.any(), new Psm2Provider(root)), "renamed", "opap129s0", "NAME_KERNEL");
    }

    @ParameterizedTest
    @CsvSource({"libpsm2.so.99", "libm.so.6"})
    void anAdapterWithoutItsLibraryIsExplained(String file) throws IOException {
        card("hfi1_0", "hfi1_0");
        assertAbsent(
                discover(Hints.any().set(Psm2Provider.LIBRARY, file), new Psm2Provider(root)),
                file + " cannot be loaded",
                "libpsm2-2");
    }

    @Test
    void theCompatibilityWrapperIsExplained() throws Exception {
        card("qib0", "ipath0");
        Path wrapper = Toolchain.compile(
                root,
                "#include <psm2.h>\nint psm_init(int *major, int *minor) { return psm2_init(major, minor); }",
                "-shared",
                "-fPIC",
                "-lpsm2");
        assertAbsent(
                discover(Hints.any().set(PsmProvider.LIBRARY, wrapper.toString()), new PsmProvider(root)),
                "compatibility wrapper",
                "FI_PSM_LIBRARY");
    }

    @ParameterizedTest
    @CsvSource({"self", "'self,shm'", "' SHM , Self '", "amsh"})
    void aListWithoutTheAdapterIsOfferedForThisHostOnly(String devices) {
        Toolchain.requireLibraries();
        Info info = discover(Hints.any().set(Psm2Provider.DEVICES, devices), new Psm2Provider(root))
                .best();
        assertThat(info.offer().capabilities()).contains(Capability.LOCAL_COMM).doesNotContain(Capability.REMOTE_COMM);
        assertThat(info.offer().device().kind()).isGreaterThan(Device.Kind.SHARED_MEMORY);
    }

    @Test
    void theLibrarysShmDeviceIsUsedOnlyOnRequest() {
        assertThat(DeviceList.parse("", "", Generation.PSM2)).isEqualTo(new DeviceList(false, true));
        assertThat(DeviceList.parse("self,shm,hfi", "", Generation.PSM2)).isEqualTo(new DeviceList(true, true));
        assertAbsent(
                discover(Hints.any().set(Psm2Provider.DEVICES, "self,smh"), new Psm2Provider(root)),
                "FI_PSM2_DEVICES",
                "'smh' is none of self, shm and hfi");
    }

    @Test
    void aJobKeyIsAUuidOrAnyText() {
        PsmSettings declared = PsmSettings.of(Generation.PSM);
        UUID given = UUID.fromString("00FF00FF-0000-0000-0000-00FF00FF00FF");
        assertThat(List.of("00FF00FF-0000-0000-0000-00ff00ff00ff", "job 1", "job 2"))
                .map(text -> declared.key(Settings.NONE.with(declared.jobKey(), text)))
                .startsWith(given)
                .doesNotHaveDuplicates();
    }

    /** By default PSM2 would crash here, and PSM wait for 30 s. */
    @Test
    @Timeout(25)
    void anAdapterThatTheLibraryCannotOpenIsAnError() throws IOException {
        Toolchain.requireLibraries();
        card("hfi1_3", "hfi1_3");
        card("qib3", "ipath3");
        for (Provider provider : List.of(new Psm2Provider(root), new PsmProvider(root))) {
            try (Fabric fabric = discover(Hints.any(), provider).best().openFabric()) {
                assertThatThrownBy(fabric::openDomain)
                        .isInstanceOf(FabricException.class)
                        .hasMessageMatching(".*psm2?_(init|ep_open) returned \\d+ \\(.+\\)");
            }
        }
    }
}
