package dev.weft;

/** The kinds of operation that complete and can be counted. */
public enum Operation {
    /** A send, tagged or not. */
    SEND,
    /** One received message, tagged or not. */
    RECEIVE,
    /** The return of a buffer given to {@link Receiver#receiveMany}. */
    MULTI_RECEIVE,
    /** A read of a peer's memory. */
    READ,
    /** A write to a peer's memory. */
    WRITE,
    /** An atomic operation on a peer's memory. */
    ATOMIC,
    /** A {@link Endpoint#flush(Peer, Object) flush}. */
    FLUSH,
    /** A peer's write to local memory. It makes a completion only if it carries {@link Options#DATA}. */
    REMOTE_WRITE
}
