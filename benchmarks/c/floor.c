// The machine's limits, between two pinned processes on loopback, with no library in the way.
// usage: floor line|tcp|udp   prints one-way microseconds for 8 bytes (line: one cache line each way)
//        floor tcpbw|memcpy   prints microseconds for each piece of 1 MiB
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "yardstick.h"

enum { MIB = 1 << 20, LIMIT_SECONDS = 30 };

static long moved(long result) { return result < 0 && errno == EAGAIN ? 0 : CHECKED(result); }

static void take(int fd, char *bytes, long count) {
    for (long done = 0; done < count;) done += moved(recv(fd, bytes + done, count - done, MSG_DONTWAIT));
}

static void give(int fd, char *bytes, long count) {
    for (long done = 0; done < count;) done += moved(send(fd, bytes + done, count - done, MSG_DONTWAIT));
}

static int bound(int type, struct sockaddr_in *address) {
    int fd = CHECKED(socket(AF_INET, type, 0));
    socklen_t length = sizeof *address;
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    CHECKED(bind(fd, (void *)address, length));
    CHECKED(getsockname(fd, (void *)address, &length));
    return fd;
}

static void connect_pair(int type, int fd[2]) {
    struct sockaddr_in address[2];
    for (int i = 0; i < 2; i++) fd[i] = bound(type, &address[i]);
    CHECKED(type == SOCK_DGRAM ? connect(fd[0], (void *)&address[1], sizeof *address) : listen(fd[0], 1));
    CHECKED(connect(fd[1], (void *)&address[0], sizeof *address));
    if (type == SOCK_DGRAM) return;
    fd[0] = CHECKED(accept(fd[0], 0, 0));
    for (int i = 0, on = 1; i < 2; i++) CHECKED(setsockopt(fd[i], IPPROTO_TCP, TCP_NODELAY, &on, sizeof on));
}

static void time_memcpy(char *buffer) {
    enum { COPIES = 10000 };
    double start = now_seconds();
    for (int i = 0; i < COPIES; i++) {
        memcpy(buffer, buffer + MIB, MIB);
        __asm__ volatile("" ::: "memory");
    }
    printf("%.4f\n", (now_seconds() - start) / COPIES * 1e6);
}

int main(int argc, char **argv) {
    const char *mode = argc == 2 ? argv[1] : "";
    int line = !strcmp(mode, "line"), udp = !strcmp(mode, "udp"), bulk = !strcmp(mode, "tcpbw"), fd[2];
    char *buffer = memset(aligned_alloc(4096, 2 * MIB), 1, 2 * MIB);
    if (!strcmp(mode, "memcpy")) {
        time_memcpy(buffer);
        return 0;
    }
    if (!line && !udp && !bulk && strcmp(mode, "tcp")) {
        fprintf(stderr, "usage: floor line|tcp|udp|tcpbw|memcpy\n");
        return 2;
    }
    connect_pair(udp ? SOCK_DGRAM : SOCK_STREAM, fd);
    _Atomic long *ping = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), *pong = ping + 32;
    int client = CHECKED(fork()) != 0;
    alarm(LIMIT_SECONDS);
    pin(client);
    long rounds = line ? 2000000 : bulk ? 4000 : 100000;
    double start = now_seconds();
    for (long i = 1; i <= rounds; i++) {
        if (line) {
            if (client) atomic_store_explicit(ping, i, memory_order_release);
            while (atomic_load_explicit(client ? pong : ping, memory_order_acquire) != i) {}
            if (!client) atomic_store_explicit(pong, i, memory_order_release);
        } else if (bulk) {
            (client ? give : take)(fd[client], buffer, MIB);
        } else {
            (client ? give : take)(fd[client], buffer, 8);
            (client ? take : give)(fd[client], buffer, 8);
        }
    }
    if (client) {
        printf("%.5f\n", (now_seconds() - start) / rounds / (bulk ? 1 : 2) * 1e6);
        wait(NULL);
    }
}
