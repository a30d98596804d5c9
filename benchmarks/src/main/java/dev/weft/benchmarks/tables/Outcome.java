package dev.weft.benchmarks.tables;

/** What was measured for a goal, in words, and whether that meets it. */
record Outcome(String result, boolean met) {}
