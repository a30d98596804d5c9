package dev.weft.cli;

import dev.weft.cli.bench.FiBench;
import dev.weft.cli.pingpong.FiPingpong;
import dev.weft.cli.pingpong.Match;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A little of what the tools do, from which the class cache of the tests' processes is made. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) throws Exception {

        for (String provider : List.of("sockets", "shm", "udp")) {
            String options = " -p " + provider + " -e rdm -c -I 2 ";
            int port = Match.freePort();
            play(
                    new FiPingpong(),
                    options + "-s 127.0.0.1 -B " + port,
                    new FiPingpong(),
                    options + "127.0.0.1 -P " + port);
        }
        String server = "127.0.0.1:" + Match.freePort();
        play(new FiBench(), "--listen " + server, new FiBench(), server + " -p shm -S 8 --seconds 0.01 --json");
    }

    private static void play(Tool server, String serverArguments, Tool client, String clientArguments) {
        // Not on the common pool, whose only thread may be needed to report a child process's exit.
        var serving = CompletableFuture.supplyAsync(
                () -> Program.call(server, serverArguments), Thread.ofPlatform().daemon()::start);
        Program.call(client, clientArguments).success();
        serving.join().success();
    }
}
