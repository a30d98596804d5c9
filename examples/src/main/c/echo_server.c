/*
 * A plain libfabric program, which knows nothing of Weft. It takes one client's name and a text, answers with the text
 * in capitals, and exits.
 *
 *     cc -o echo_server echo_server.c -lfabric
 *     ./echo_server PROVIDER HOST PORT        PROVIDER is net for libfabric 1.17, and tcp for libfabric 2
 */
#include <ctype.h>
#include <netinet/in.h>
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_tagged.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_TAG = 1, TEXT_TAG = 2 };

#define CHECK(call) check((call), #call)

static void check(ssize_t result, const char *call) {
    if (result < 0) {
        fprintf(stderr, "%s: %s\n", call, fi_strerror((int) -result));
        exit(1);
    }
}

/* Waits for the one operation in flight, and returns its length. */
static size_t complete(struct fid_cq *cq) {
    struct fi_cq_tagged_entry entry;
    struct fi_cq_err_entry error = {0};
    ssize_t result;
    while ((result = fi_cq_sread(cq, &entry, 1, NULL, -1)) == -FI_EAGAIN) {}
    if (result == -FI_EAVAIL && fi_cq_readerr(cq, &error, 0) > 0) {
        result = -error.err;
    }
    check(result, "a completion");
    return entry.len;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: echo_server PROVIDER HOST PORT\n");
        return 2;
    }
    struct fi_info *hints = fi_allocinfo(), *info;
    hints->caps = FI_TAGGED;
    hints->ep_attr->type = FI_EP_RDM;
    hints->fabric_attr->prov_name = strdup(argv[1]);
    CHECK(fi_getinfo(FI_VERSION(1, 17), argv[2], argv[3], FI_SOURCE, hints, &info));

    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_cq *cq;
    struct fid_av *av;
    struct fid_ep *ep;
    CHECK(fi_fabric(info->fabric_attr, &fabric, NULL));
    CHECK(fi_domain(fabric, info, &domain, NULL));
    CHECK(fi_cq_open(domain, &(struct fi_cq_attr) {.format = FI_CQ_FORMAT_TAGGED, .wait_obj = FI_WAIT_UNSPEC}, &cq, NULL));
    CHECK(fi_av_open(domain, &(struct fi_av_attr) {.type = FI_AV_TABLE}, &av, NULL));
    CHECK(fi_endpoint(domain, info, &ep, NULL));
    CHECK(fi_ep_bind(ep, &cq->fid, FI_TRANSMIT | FI_RECV));
    CHECK(fi_ep_bind(ep, &av->fid, 0));
    CHECK(fi_enable(ep));

    struct sockaddr_in6 name; /* The port has the same place in a sockaddr_in. */
    CHECK(fi_getname(&ep->fid, &name, &(size_t) {sizeof name}));
    printf("listening on port %d\n", ntohs(name.sin6_port));
    fflush(stdout);

    fi_addr_t client;
    CHECK(fi_trecv(ep, &name, sizeof name, NULL, FI_ADDR_UNSPEC, NAME_TAG, 0, NULL));
    complete(cq);
    CHECK(fi_av_insert(av, &name, 1, &client, 0, NULL) == 1 ? 0 : -FI_EINVAL);

    static unsigned char text[1 << 20];
    CHECK(fi_trecv(ep, text, sizeof text, NULL, FI_ADDR_UNSPEC, TEXT_TAG, 0, NULL));
    size_t length = complete(cq);
    for (size_t i = 0; i < length; i++) {
        text[i] = (unsigned char) toupper(text[i]);
    }
    ssize_t posted;
    while ((posted = fi_tsend(ep, text, length, NULL, client, TEXT_TAG, NULL)) == -FI_EAGAIN) {
        fi_cq_read(cq, NULL, 0);
    }
    check(posted, "fi_tsend");
    complete(cq);
    CHECK(fi_close(&ep->fid));
    return 0;
}
