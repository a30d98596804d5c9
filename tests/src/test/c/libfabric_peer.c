/*
 * A libfabric endpoint that a test steers: one command a line on standard input, as a verb and
 * name=value words, and one line on standard output for each completion and event.
 *
 *     libfabric_peer PROVIDER rdm|msg HOST PORT
 *     libfabric_peer                               prints the library's version
 */
#include <inttypes.h>
#include <poll.h>
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIFETIME_SECONDS 120
#define MAX_RANGES 4
#define MAX_CONNECTION_DATA 256

#define CHECK(call) check((call), #call)
#define POST(call)                                \
    do {                                          \
        ssize_t posted;                           \
        while ((posted = (call)) == -FI_EAGAIN) { \
            progress();                           \
            usleep(200);                          \
        }                                         \
        check(posted, #call);                     \
    } while (0)

struct operation {
    uint64_t id;
    struct iovec bytes;
};

static struct fi_info *info, *request;
static struct fid_fabric *fabric;
static struct fid_domain *domain;
static struct fid_cq *cq;
static struct fid_eq *eq;
static struct fid_av *av;
static struct fid_pep *listener;
static struct fid_ep *ep;
static fi_addr_t peer;
static signed char *region;
static char line[2048];

static void check(ssize_t result, const char *call) {
    if (result < 0) {
        printf("fatal %s: %s\n", call, fi_strerror((int) -result));
        exit(1);
    }
}

/* The value of a word of the current command, up to the end of the line; NULL if there is no such word. */
static char *word(const char *name) {
    char pattern[32];
    int length = snprintf(pattern, sizeof pattern, " %s=", name);
    char *found = strstr(line, pattern);
    return found ? found + length : NULL;
}

static uint64_t number(const char *name) {
    return word(name) ? strtoull(word(name), NULL, 10) : 0;
}

static unsigned char *name_bytes(void) {
    static unsigned char name[64];
    for (size_t i = 0; i < strspn(word("name"), "0123456789abcdef") / 2; i++) {
        sscanf(word("name") + 2 * i, "%2hhx", &name[i]);
    }
    return name;
}

/* The same bytes as Payload.of in the tests. */
static signed char *payload(uint64_t seed, size_t length) {
    signed char *bytes = malloc(length + 1);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (signed char) (seed * 7 + i + i / 251);
    }
    return bytes;
}

/* Java's Arrays.hashCode. */
static int32_t hash(const signed char *bytes, size_t length) {
    uint32_t sum = 1;
    for (size_t i = 0; i < length; i++) {
        sum = sum * 31 + (uint32_t) bytes[i];
    }
    return (int32_t) sum;
}

static struct operation *new_operation(size_t length) {
    struct operation *op = malloc(sizeof *op);
    *op = (struct operation) {number("id"), {payload(number("id"), length), length}};
    return op;
}

static void report_completion(const struct fi_cq_tagged_entry *entry) {
    struct operation *op = entry->op_context;
    if (entry->flags & FI_REMOTE_WRITE) {
        printf("written data=%" PRIu64 "\n", entry->data);
        return;
    }
    printf("op %" PRIu64 " done", op->id);
    if (entry->flags & (FI_RECV | FI_READ)) {
        size_t length = entry->flags & FI_RECV ? entry->len : op->bytes.iov_len;
        printf(" length=%zu hash=%" PRId32, length, hash(op->bytes.iov_base, length));
    }
    if ((entry->flags & FI_RECV) && (entry->flags & FI_TAGGED)) {
        printf(" tag=%" PRIu64, entry->tag);
    }
    if ((entry->flags & FI_RECV) && (entry->flags & FI_REMOTE_CQ_DATA)) {
        printf(" data=%" PRIu64, entry->data);
    }
    printf("\n");
    free(op->bytes.iov_base);
    free(op);
}

static void read_events(void) {
    struct fi_eq_cm_entry *entry = calloc(1, sizeof *entry + MAX_CONNECTION_DATA + 1);
    struct fi_eq_err_entry error = {0};
    uint32_t event;
    ssize_t result = fi_eq_read(eq, &event, entry, sizeof *entry + MAX_CONNECTION_DATA, 0);
    if (result == -FI_EAVAIL) {
        CHECK(fi_eq_readerr(eq, &error, 0));
        printf("%s text=%.*s\n", error.err == FI_ECONNREFUSED ? "rejected" : "broken", (int) error.err_data_size,
               error.err_data ? (char *) error.err_data : "");
    } else if (result > 0 && event == FI_SHUTDOWN) {
        printf("shutdown\n");
    } else if (result > 0) {
        request = event == FI_CONNREQ ? entry->info : request;
        printf("%s text=%s\n", event == FI_CONNREQ ? "request" : "connected", (char *) entry->data);
    }
    free(entry);
}

static void progress(void) {
    struct fi_cq_tagged_entry entry;
    ssize_t result;
    while ((result = fi_cq_read(cq, &entry, 1)) > 0) {
        report_completion(&entry);
    }
    if (result == -FI_EAVAIL) {
        struct fi_cq_err_entry error = {0};
        CHECK(fi_cq_readerr(cq, &error, 0));
        struct operation *op = error.op_context;
        printf("op %" PRIu64 " %s\n", op ? op->id : 0, error.err == FI_ETRUNC ? "truncated" : "failed");
    }
    if (eq) {
        read_events();
    }
}

static void open_endpoint(struct fi_info *description) {
    CHECK(fi_endpoint(domain, description, &ep, NULL));
    CHECK(fi_ep_bind(ep, &cq->fid, FI_TRANSMIT | FI_RECV));
    CHECK(fi_ep_bind(ep, av ? &av->fid : &eq->fid, 0));
    CHECK(fi_enable(ep));
}

static void open_fabric(const char *provider, int rdm, const char *host, const char *port) {
    struct fi_info *hints = fi_allocinfo();
    hints->caps = FI_MSG | FI_RMA | (rdm ? FI_TAGGED : 0);
    hints->addr_format = strchr(host, ':') ? FI_SOCKADDR_IN6 : FI_SOCKADDR_IN;
    hints->ep_attr->type = rdm ? FI_EP_RDM : FI_EP_MSG;
    hints->domain_attr->data_progress = FI_PROGRESS_MANUAL;
    hints->fabric_attr->prov_name = strdup(provider);
    CHECK(fi_getinfo(FI_VERSION(1, 17), host, port, FI_SOURCE, hints, &info));
    CHECK(fi_fabric(info->fabric_attr, &fabric, NULL));
    CHECK(fi_domain(fabric, info, &domain, NULL));
    CHECK(fi_cq_open(domain, &(struct fi_cq_attr) {.format = FI_CQ_FORMAT_TAGGED}, &cq, NULL));
    if (rdm) {
        CHECK(fi_av_open(domain, &(struct fi_av_attr) {.type = FI_AV_TABLE}, &av, NULL));
        open_endpoint(info);
    } else {
        CHECK(fi_eq_open(fabric, &(struct fi_eq_attr) {.wait_obj = FI_WAIT_UNSPEC}, &eq, NULL));
        CHECK(fi_passive_ep(fabric, info, &listener, NULL));
        CHECK(fi_pep_bind(listener, &eq->fid, 0));
        CHECK(fi_listen(listener));
    }
    unsigned char name[64];
    size_t length = sizeof name;
    CHECK(fi_getname(rdm ? &ep->fid : &listener->fid, name, &length));
    printf("provider %s\nname ", info->fabric_attr->prov_name);
    for (size_t i = 0; i < length; i++) {
        printf("%02x", name[i]);
    }
    printf("\n");
}

static uint64_t send_flags(void) {
    return FI_COMPLETION | (word("data") ? FI_REMOTE_CQ_DATA : 0) | (word("ack") ? FI_DELIVERY_COMPLETE : 0);
}

static void post_message(int sending) {
    struct operation *op = new_operation(number("length"));
    fi_addr_t other = sending ? peer : FI_ADDR_UNSPEC;
    if (word("tag")) {
        struct fi_msg_tagged message = {&op->bytes, NULL, 1, other, number("tag"), 0, op, number("data")};
        POST(sending ? fi_tsendmsg(ep, &message, send_flags()) : fi_trecvmsg(ep, &message, FI_COMPLETION));
    } else {
        struct fi_msg message = {&op->bytes, NULL, 1, other, op, number("data")};
        POST(sending ? fi_sendmsg(ep, &message, send_flags()) : fi_recvmsg(ep, &message, FI_COMPLETION));
    }
}

/* Ranges are written ranges=OFFSET+LENGTH,OFFSET+LENGTH. */
static void post_rma(int writing) {
    struct fi_rma_iov ranges[MAX_RANGES];
    size_t count = 0, total = 0;
    for (char *at = word("ranges") - 1; count < MAX_RANGES && (*at == '=' || *at == ','); count++) {
        ranges[count].addr = strtoull(at + 1, &at, 10);
        ranges[count].len = strtoull(at + 1, &at, 10);
        ranges[count].key = number("key");
        total += ranges[count].len;
    }
    struct operation *op = new_operation(total);
    struct fi_msg_rma message = {&op->bytes, NULL, 1, peer, ranges, count, op, number("data")};
    POST(writing ? fi_writemsg(ep, &message, send_flags()) : fi_readmsg(ep, &message, FI_COMPLETION));
}

static int is(const char *verb) {
    return strcspn(line, " ") == strlen(verb) && strncmp(line, verb, strlen(verb)) == 0;
}

static void obey(void) {
    if (is("insert")) {
        CHECK(fi_av_insert(av, name_bytes(), 1, &peer, 0, NULL) - 1);
    } else if (is("connect")) {
        open_endpoint(info);
        CHECK(fi_connect(ep, name_bytes(), word("text"), strlen(word("text"))));
    } else if (is("accept")) {
        open_endpoint(request);
        CHECK(fi_accept(ep, word("text"), strlen(word("text"))));
    } else if (is("reject")) {
        CHECK(fi_reject(listener, request->handle, word("text"), strlen(word("text"))));
    } else if (is("close")) {
        CHECK(fi_close(&ep->fid));
    } else if (is("send") || is("receive")) {
        post_message(is("send"));
    } else if (is("write") || is("read")) {
        post_rma(is("write"));
    } else if (is("register")) {
        struct fid_mr *handle;
        region = payload(number("key"), number("length"));
        CHECK(fi_mr_reg(domain, region, number("length"), FI_REMOTE_READ | FI_REMOTE_WRITE, 0, number("key"), 0,
                        &handle, NULL));
        printf("registered\n");
    } else if (is("hash")) {
        printf("hash %" PRId32 "\n", hash(region + number("offset"), number("length")));
    } else if (is("pause")) {
        printf("paused\n");
    } else if (!is("resume")) {
        check(-FI_EINVAL, line);
    }
}

int main(int argc, char **argv) {
    if (argc != 5) {
        printf("%u.%u\n", FI_MAJOR(fi_version()), FI_MINOR(fi_version()));
        return 0;
    }
    alarm(LIFETIME_SECONDS); /* A post that never finds room must not outlive its test. */
    setvbuf(stdin, NULL, _IONBF, 0); /* poll cannot see what stdio has buffered. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    open_fabric(argv[1], strcmp(argv[2], "rdm") == 0, argv[3], argv[4]);
    for (;;) {
        /* After "pause" the library gets no call until the next command. */
        if (is("pause") || poll(&(struct pollfd) {STDIN_FILENO, POLLIN, 0}, 1, 1) > 0) {
            if (!fgets(line, sizeof line, stdin)) {
                return 0;
            }
            line[strcspn(line, "\n")] = 0;
            obey();
        } else {
            progress();
        }
    }
}
