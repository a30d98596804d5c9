package dev.weft.tests;

import dev.weft.tests.jvm.ClassCache;
import java.io.IOException;
import java.nio.file.Path;

/** For {@code tests/vm/junit}: fills a folder with class caches. Its file {@code junit} is for a JVM that runs tests. */
final class GuestCaches {
    private GuestCaches() {}

    public static void main(String[] args) throws IOException {
        ClassCache cache = new ClassCache(Path.of(args[0]));
        cache.forChildren(Rehearsal.class);
        cache.make(
                "junit", "-Dweft.kit.only=SAFE_AUTO", "dev.weft.verbs.Launch", "dev.weft.tests.udp.UdpConformanceTest");
    }
}
