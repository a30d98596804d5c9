package dev.weft.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.jvm.ClassCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Two hosts with a router between them, each a new network namespace, joined by veth pairs with an MTU of 1500. Each
 * host's interface is {@code eth}; the router's are {@code to_a} and {@code to_b}. All of it ends with this JVM.
 */
public final class Lab implements AutoCloseable {
    /** Whether the run is for the figures in {@code docs/udp.md}. */
    public static final boolean MEASURES = Boolean.getBoolean("weft.udp.full");

    public static final String B_IPV4 = "10.77.2.1";
    public static final String B_IPV6 = "fd77:2::1";

    private final List<Process> processes = new ArrayList<>();
    public final Host a = new Host();
    public final Host router = new Host();
    public final Host b = new Host();

    public Lab() throws IOException, InterruptedException {
        router.shell("echo 1 >/proc/sys/net/ipv4/ip_forward; echo 1 >/proc/sys/net/ipv6/conf/all/forwarding");
        attach(a, "to_a", 1);
        attach(b, "to_b", 2);
    }

    // With one segment to a packet, a rule or a queue sees each datagram alone, as on a wire.
    private void attach(Host host, String port, int subnet) throws IOException, InterruptedException {
        String addresses = "ip address add 10.77.%1$d.%2$d/24 dev %3$s; ip address add fd77:%1$d::%2$d/64 dev %3$s;"
                + " ip link set %3$s gso_max_segs 1 up";
        router.shell("ip link add name " + port + " type veth peer name eth netns " + host.holder.pid());
        router.shell(addresses.formatted(subnet, 2, port));
        host.shell(addresses.formatted(subnet, 1, "eth"));
        // The kernel takes up to a second to mark the link as running, and discovery skips it until then.
        host.shell("until ip link show eth | grep -q 'state UP'; do sleep 0.05; done");
        host.shell("ip route add default via 10.77.%1$d.2; ip -6 route add default via fd77:%1$d::2".formatted(subnet));
    }

    private Process start(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        processes.add(process);
        return process;
    }

    /** The command that runs another on the host with this {@link Host#pid}. */
    static List<String> inside(long host, List<String> command) {
        List<String> all = new ArrayList<>(List.of("nsenter", "-n", "-t", Long.toString(host)));
        all.addAll(command);
        return all;
    }

    /** The output of a process that must succeed. */
    public static String finish(Process process) throws IOException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }

    public final class Host {
        private final Process holder = start(List.of(
                "sh", "-c", "type ip nft tc nsenter >/dev/null && exec unshare -n sh -c 'echo made; exec cat'"));

        Host() throws IOException, InterruptedException {
            String answer = holder.inputReader().readLine();
            Prerequisites.require(
                    "made".equals(answer), "this test needs root, iproute2, nftables and util-linux: " + answer);
            shell("echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad; ip link set lo up");
        }

        /** The command that runs another on this host. */
        List<String> inside(List<String> command) {
            return Lab.inside(pid(), command);
        }

        /** The process that holds its namespace. */
        long pid() {
            return holder.pid();
        }

        private Process enter(List<String> command) throws IOException {
            return start(inside(command));
        }

        public String shell(String script) throws IOException, InterruptedException {
            return finish(enter(List.of("sh", "-ec", script)));
        }

        public Process java(List<String> options, Class<?> main, String... arguments) throws IOException {
            List<String> command = new ArrayList<>(List.of(ClassCache.JAVA, Rehearsal.cacheOption()));
            command.add("-XX:TieredStopAtLevel=" + (MEASURES ? 4 : 1));
            command.addAll(options);
            command.add(main.getName());
            command.addAll(List.of(arguments));
            return enter(command);
        }

        /** The IP fragments that it has made, of both families. */
        public long fragments() throws IOException, InterruptedException {
            return Long.parseLong(
                    shell(
                            "nstat -asz IpFragCreates Ip6FragCreates | awk '/Frag/ { n += $2; k++ } END { if (k == 2) print n }'"));
        }
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
