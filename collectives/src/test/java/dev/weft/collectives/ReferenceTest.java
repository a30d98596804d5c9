package dev.weft.collectives;

import dev.weft.Progress;
import dev.weft.Settings;
import dev.weft.Threading;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReferenceTest {
    /** Empty, odd, either side of a mailbox's slot, and beyond the small algorithms. */
    private static final int[] COUNTS = {0, 1, 7, 62, 63, 4099};

    static Stream<Arguments> groups() {
        return Stream.of("shm", "sockets", "udp")
                .flatMap(provider ->
                        IntStream.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 16).mapToObj(size -> Arguments.of(provider, size)));
    }

    @ParameterizedTest
    @MethodSource("groups")
    void everyCollectiveMatchesItsDefinition(String provider, int size) throws Exception {
        Team.run(provider, size, group -> sweep(group, COUNTS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp"})
    void vectorsOfSeveralPiecesDoToo(String provider) throws Exception {
        Team.run(provider, 3, group -> sweep(group, 200_003));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "sockets", "udp", "sockets,shm"})
    void soDoesAGroupWithNoLockNoThreadAndTheSmallestSettings(String provider) throws Exception {
        Team.run(
                Team.hints(provider)
                        .threading(Threading.DOMAIN)
                        .progress(Progress.MANUAL)
                        .set(Settings.SEND_LIMIT, 1)
                        .set(Settings.RECEIVE_LIMIT, 1)
                        .set(Settings.UNEXPECTED_HEADERS, 0)
                        .set(Settings.UNEXPECTED_BYTES, 0),
                5,
                group -> sweep(group, COUNTS));
    }

    private static void sweep(Group group, int... counts) throws Exception {
        int round = 0;
        for (int count : counts) {
            new Sweep(group, count, round++, false).all();
            new Sweep(group, count, round++, true).all();
        }
    }
}
