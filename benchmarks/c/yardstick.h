// What the yardsticks share. They define _GNU_SOURCE before any include.
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double now_seconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}

static inline long checked(long result, const char *what) {
    if (result < 0) {
        perror(what);
        exit(1);
    }
    return result;
}
#define CHECKED(call) checked((call), #call)

// Pins the process to the n-th of the CPUs that it may use, as fi_bench does.
static inline void pin(int nth) {
    cpu_set_t allowed, chosen;
    CHECKED(sched_getaffinity(0, sizeof allowed, &allowed));
    CPU_ZERO(&chosen);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && nth-- == 0) CPU_SET(cpu, &chosen);
    CHECKED(sched_setaffinity(0, sizeof chosen, &chosen));
}
