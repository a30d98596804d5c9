package dev.weft.tests;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.Discovery;
import dev.weft.EndpointType;
import dev.weft.Fabrics;
import dev.weft.Hints;
import dev.weft.Info;
import java.util.concurrent.ThreadLocalRandom;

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

    /** Below the ports that the kernel hands out. */
    private static final int FIXED_PORT = 7400;

    static Subject parse(String text) {
        String[] parts = text.split("/", -1);
        return new Subject(parts[0], parts[1], parts[2]);
    }

    boolean isIp() {
        return !ipInterface.isEmpty();
    }

    Subject on(String otherInterface) {
        return new Subject(providers, otherInterface, carrier);
    }

    Hints hints() {
        // Only RDM endpoints move to another provider's route.
        Hints hints = (providers.equals(carrier) ? Hints.any() : Hints.of(EndpointType.RDM)).provider(providers);
        return isIp() ? hints.domain(ipInterface).addressFormat(AddressFormat.IPV4) : hints;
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
        return new Rig(find(type, changed), carrier, Route.PATIENCE);
    }

    /** An address that nothing else takes while its owner restarts: for IP, one on a loopback address of its own. */
    Address lastingAddress(Rig rig) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String host = "127." + random.nextInt(1, 255) + "." + random.nextInt(256) + "." + random.nextInt(1, 255);
        return isIp() ? new Address(rig.info.provider().name(), host, FIXED_PORT) : rig.vacantAddress();
    }

    @Override
    public String toString() {
        return providers + "/" + ipInterface + "/" + carrier;
    }
}
