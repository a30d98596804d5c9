// Times an installed libfabric between two pinned processes on loopback, over tagged RDM endpoints.
// With the provider udp, which has no others, they are untagged DGRAM endpoints.
// usage: ofi_peer PROVIDER lat|stream SIZE SECONDS   prints microseconds for each message
//        ofi_peer version
// Small messages use fi_tinject, libfabric's fastest path. A stream is windows of 64, each acknowledged.
#define _GNU_SOURCE
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_tagged.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "yardstick.h"

enum { WINDOW = 64, TAG = 7, PAGE = 4096 };

static struct fid_ep *ep;
static struct fid_cq *cq;
static fi_addr_t peer;
static size_t inject_size;
static int datagrams;
static long sends, receives;
static struct fi_context2 contexts[4 * WINDOW];
static unsigned next_context;
static char ack[8];

static inline void must(long result, const char *what) {
    if (result) {
        fprintf(stderr, "%s: %s\n", what, fi_strerror(-result));
        exit(1);
    }
}
#define MUST(call) must((call), #call)
#define POST(call) do { long posted; while ((posted = (call)) == -FI_EAGAIN) progress(); must(posted, #call); } while (0)

static void *context(void) { return &contexts[next_context++ % (4 * WINDOW)]; }

static void progress(void) {
    struct fi_cq_tagged_entry done[WINDOW];
    long count = fi_cq_read(cq, done, WINDOW);
    if (count < 0 && count != -FI_EAGAIN) must(count, "fi_cq_read");
    for (long i = 0; i < count; i++) (done[i].flags & FI_RECV) ? receives-- : sends--;
}

static void put(void *buffer, size_t length) {
    if (length <= inject_size) {
        POST(datagrams ? fi_inject(ep, buffer, length, peer) : fi_tinject(ep, buffer, length, peer, TAG));
    } else {
        POST(fi_tsend(ep, buffer, length, NULL, peer, TAG, context()));
        sends++;
    }
}

static void expect(void *buffer, size_t length) {
    POST(datagrams ? fi_recv(ep, buffer, length, NULL, FI_ADDR_UNSPEC, context())
                   : fi_trecv(ep, buffer, length, NULL, FI_ADDR_UNSPEC, TAG, 0, context()));
    receives++;
}

static void drain(void) {
    while (sends || receives) progress();
}

static void open_endpoint(const char *provider, int control) {
    struct fi_info *hints = fi_allocinfo(), *info;
    datagrams = !strcmp(provider, "udp");
    hints->caps = datagrams ? FI_MSG : FI_TAGGED;
    hints->mode = FI_CONTEXT | FI_CONTEXT2;
    hints->ep_attr->type = datagrams ? FI_EP_DGRAM : FI_EP_RDM;
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->domain_attr->mr_mode = FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY;
    hints->fabric_attr->prov_name = strdup(provider);
    int local = !strcmp(provider, "shm") || !strcmp(provider, "psm2");
    MUST(fi_getinfo(FI_VERSION(1, 17), local ? NULL : "127.0.0.1", NULL, local ? 0 : FI_SOURCE, hints, &info));
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *av;
    struct fi_cq_attr cq_attr = {.format = FI_CQ_FORMAT_TAGGED, .size = 1024};
    struct fi_av_attr av_attr = {.type = FI_AV_TABLE};
    MUST(fi_fabric(info->fabric_attr, &fabric, NULL));
    MUST(fi_domain(fabric, info, &domain, NULL));
    MUST(fi_cq_open(domain, &cq_attr, &cq, NULL));
    MUST(fi_av_open(domain, &av_attr, &av, NULL));
    MUST(fi_endpoint(domain, info, &ep, NULL));
    MUST(fi_ep_bind(ep, &av->fid, 0));
    MUST(fi_ep_bind(ep, &cq->fid, FI_SEND | FI_RECV));
    MUST(fi_enable(ep));
    char name[256] = {0};
    size_t length = sizeof name;
    MUST(fi_getname(&ep->fid, name, &length));
    MUST(write(control, name, sizeof name) != sizeof name || read(control, name, sizeof name) != sizeof name);
    MUST(fi_av_insert(av, name, 1, &peer, 0, NULL) != 1);
    inject_size = info->tx_attr->inject_size;
}

// A first byte of 0 marks the last round.
static void follow(int latency, char *out, char *in, size_t size) {
    int per_round = latency ? 1 : WINDOW;
    for (int i = 0; i < per_round; i++) expect(in, size);
    for (int last = 0; !last;) {
        drain();
        last = !in[0];
        if (latency) put(out, size);
        for (int i = 0; !last && i < per_round; i++) expect(in, size);
        if (!latency) put(ack, sizeof ack);
    }
    drain();
    for (double end = now_seconds() + 0.1; now_seconds() < end;) progress();
}

static void lead(int latency, char *out, char *in, size_t size, double seconds) {
    int per_round = latency ? 1 : WINDOW, rounds_per_clock = size > 65536 ? 1 : 64;
    long rounds = 0, first_timed = -1;
    double begin = now_seconds(), start = 0;
    for (; out[0]; rounds++) {
        if (rounds % rounds_per_clock == 0) {
            double now = now_seconds();
            if (first_timed < 0 && now - begin > seconds / 4) first_timed = rounds, start = now;
            if (first_timed >= 0 && now - start > seconds) out[0] = 0;
        }
        for (int i = 0; i < per_round; i++) put(out, size);
        latency ? expect(in, size) : expect(ack, sizeof ack);
        drain();
    }
    printf("%.6f\n", (now_seconds() - start) / (rounds - first_timed) / (latency ? 2 : WINDOW) * 1e6);
    wait(NULL);
}

static char *buffer_of_ones(size_t size) { return memset(aligned_alloc(PAGE, (size / PAGE + 1) * PAGE), 1, size); }

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "version")) {
        printf("%u.%u\n", FI_MAJOR(fi_version()), FI_MINOR(fi_version()));
        return 0;
    }
    if (argc != 5 || atol(argv[3]) < 1) {
        fprintf(stderr, "usage: ofi_peer PROVIDER lat|stream SIZE SECONDS, with a size of at least 1\n");
        return 2;
    }
    int latency = !strcmp(argv[2], "lat"), pair[2];
    size_t size = atol(argv[3]);
    double seconds = atof(argv[4]);
    CHECKED(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
    int client = CHECKED(fork()) != 0;
    alarm(seconds * 2 + 20);
    pin(client);
    open_endpoint(argv[1], pair[client]);
    char *out = buffer_of_ones(size), *in = buffer_of_ones(size);
    client ? lead(latency, out, in, size, seconds) : follow(latency, out, in, size);
    fi_close(&ep->fid);
}
