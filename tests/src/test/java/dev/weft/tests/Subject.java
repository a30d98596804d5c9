package dev.weft.tests;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Discovery;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * What a test with several processes runs on, in a form that a command line can carry.
 *
 * @param providers the allowed providers
 * @param ipInterface the interface of an IP provider, or empty for any other
 * @param carrier the provider that must carry the traffic
 */
record Subject(String providers, String ipInterface, String carrier) {
    static final Subject SOCKETS = new Subject("sockets", "lo", "sockets");
    static final Subject SAME_HOST = new Subject("sockets,shm", "lo", "shm");
    static final Subject SHM = new Subject("shm", "", "shm");
    static final Subject UDP = new Subject("udp", "lo", "udp");

    static final List<Subject> SOCKETS_AND_SHM = List.of(SOCKETS, SHM);

    /** Those that call no C. */
    static final List<Subject> PURE_JAVA = List.of(SOCKETS, SHM, SAME_HOST);

    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weft.patience.seconds", 90));

    /** Below the ports that the kernel hands out. */
    private static final int FIXED_PORT = 7400;

    static Subject parse(String text) {
        String[] parts = text.split("/", -1);
        return new Subject(parts[0], parts[1], parts[2]);
    }

    boolean isLoopback() {
        return ipInterface.equals("lo");
    }

    /** Whether a link ends when its peer dies, and lasts while its peer does not poll. If not, only silence tells. */
    boolean kernelKeepsLinks() {
        return !isPsm() && !carrier.equals("udp");
    }

    /** Whether a new process can have the address of one that was killed. */
    boolean addressOutlivesProcess() {
        return !isPsm();
    }

    /** The direct memory that the provider must do with. */
    int directMib() {
        return isPsm() || carrier.equals("verbs") ? 8 : 2;
    }

    private boolean isPsm() {
        return carrier.startsWith("psm");
    }

    Subject on(String otherInterface) {
        return new Subject(providers, otherInterface, carrier);
    }

    Hints hints() {
        // Only RDM endpoints move to another provider's route.
        Hints hints = (providers.equals(carrier) ? Hints.any() : Hints.of(EndpointType.RDM)).provider(providers);
        return ipInterface.isEmpty() ? hints : hints.domain(ipInterface).addressFormat(AddressFormat.IPV4);
    }

    static Info find(EndpointType type, Hints hints) {
        Discovery discovery = Fabrics.discover(hints);
        return discovery.infos().stream()
                .filter(each -> each.offer().type() == type)
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + type + " offer:\n" + discovery));
    }

    Rig rig() {
        return rig(EndpointType.RDM, hints());
    }

    Rig rig(EndpointType type, Hints changed) {
        return new Rig(find(type, changed), carrier, PATIENCE);
    }

    /** Runs a class with this as its first argument. It inherits how long to wait, its provider's settings, and what makes a JVM start sooner. */
    List<String> command(Class<?> main, Object... words) {
        Stream<String> inherited = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.matches("-Dweft\\.(discovery|patience|" + carrier + ")\\..*|-Djna\\..*"));
        return Child.java(
                main,
                Stream.of(Stream.of(this), inherited, Stream.of(words))
                        .flatMap(each -> each)
                        .toArray());
    }

    /** An address that nothing else takes while its owner restarts: on loopback, an IP address of its own. */
    Address lastingAddress(Rig rig) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String host = "127." + random.nextInt(1, 255) + "." + random.nextInt(256) + "." + random.nextInt(1, 255);
        return isLoopback() ? new Address(rig.info.provider().name(), host, FIXED_PORT) : rig.vacantAddress();
    }

    @Override
    public String toString() {
        return providers + "/" + ipInterface + "/" + carrier;
    }
}
