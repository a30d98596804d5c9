package dev.weft;

import javax.net.ssl.SSLContext;

/** What an endpoint can do. The names are libfabric's, without {@code FI_}. */
public enum Capability {
    /** Untagged messages. */
    MSG,
    /** Reading and writing remote memory: {@link Endpoint#rma()}. */
    RMA,
    /** Tagged messages: {@link Endpoint#tagged()}. */
    TAGGED,
    /** Atomic operations on remote memory: {@link Endpoint#atomics()}. */
    ATOMIC,
    /** Sending to a multicast group. */
    MULTICAST,
    /** Collective operations done by the fabric. None of Weft's providers has it. */
    COLLECTIVE,
    /** Starting remote reads. */
    READ,
    /** Starting remote writes. */
    WRITE,
    /** Receiving messages. */
    RECV,
    /** Sending messages. */
    SEND,
    /** Being the target of reads. */
    REMOTE_READ,
    /** Being the target of writes. */
    REMOTE_WRITE,
    /** Many messages into one buffer: {@link Receiver#receiveMany}. */
    MULTI_RECV,
    /** 64 bits delivered in the peer's completion: {@link Options#DATA}. */
    REMOTE_CQ_DATA,
    /** Gathering several sends into one transfer. */
    MORE,
    /** Looking at a message before receiving it: {@link TaggedReceiver#peek}. */
    PEEK,
    /** Operations that a counter starts: {@link Options#after}. */
    TRIGGER,
    /** {@link Options#FENCE}. */
    FENCE,
    /** Reporting the source of a message from a sender that was never inserted. */
    SOURCE_ERR,
    /** Reaching peers on this host. */
    LOCAL_COMM,
    /** Reaching peers on other hosts. */
    REMOTE_COMM,
    /** An address vector shared between processes. None of Weft's providers has it. */
    SHARED_AV,
    /** Counting remote writes to a region: {@link RegionOptions#countWrites}. */
    RMA_EVENT,
    /** Reporting the source of a message: {@link Completion#peer()}. */
    SOURCE,
    /** Addressing one of a peer's several receive queues. None of Weft's providers has it. */
    NAMED_RX_CTX,
    /** Receiving from one chosen peer. */
    DIRECTED_RECV,
    /** Buffers in GPU memory. No provider has it. */
    HMEM,
    /** Admitting only peers that prove a key: {@link Hints#key(SharedKey)}. libfabric has no such capability. */
    SHARED_KEY,
    /** Encrypting links and verifying certificates: {@link Hints#tls(SSLContext)}. libfabric has no such capability. */
    TLS
}
