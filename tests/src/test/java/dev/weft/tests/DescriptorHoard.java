package dev.weft.tests;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;

/** Brings this process to its limit of descriptors. */
final class DescriptorHoard {
    private final ArrayDeque<FileInputStream> held = new ArrayDeque<>();

    /** Leaves this many free, and returns how many it holds. */
    int takeAllBut(int free) throws IOException {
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
}
