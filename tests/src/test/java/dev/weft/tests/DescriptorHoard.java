package dev.weft.tests;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.stream.Stream;

/** Brings this process to its limit of descriptors. */
final class DescriptorHoard {
    private final ArrayDeque<FileInputStream> held = new ArrayDeque<>();
    private boolean classesLoaded;

    /** Leaves this many free, and returns how many it holds. */
    int takeAllBut(int free) throws IOException {
        if (!classesLoaded) {
            classesLoaded = true;
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                loadClasses(Path.of(entry));
            }
        }
        try {
            while (true) {
                held.push(new FileInputStream("/dev/null"));
            }
        } catch (FileNotFoundException atTheLimit) {
            for (int i = 0; i < free && !held.isEmpty(); i++) {
                held.pop().close();
            }
            return held.size();
        }
    }

    /** Users have Weft in jars, which stay open. Loading a class from a build's directory takes a descriptor. */
    private static void loadClasses(Path root) throws IOException {
        if (Files.isDirectory(root.resolve("dev"))) {
            try (Stream<Path> files = Files.walk(root.resolve("dev"))) {
                files.map(file -> root.relativize(file).toString().replace('/', '.'))
                        .filter(name -> name.endsWith(".class"))
                        .forEach(name -> Class.forName(
                                DescriptorHoard.class.getModule(), name.substring(0, name.lastIndexOf('.'))));
            }
        }
    }
}
