package dev.weft.psm.library;

/** What Weft assumes of the libraries' headers on x86-64. A test compiles each of these against both. */
final class Abi {
    static final int OK = 0;
    static final int INTERNAL_ERR = 8;
    static final int MQ_NO_COMPLETIONS = 60;
    static final int EP_OPEN_AFFINITY_SKIP = 0;
    static final long MQ_ORDERMASK_ALL = -1;
    static final long ERRHANDLER_NOP = -2;

    static final int UUID_BYTES = 16;

    static final int OPTS_BYTES = 64;
    static final int OPTS_TIMEOUT = 0;
    static final int OPTS_UNIT = 8;
    static final int OPTS_AFFINITY = 12;
    static final int OPTS_PORT = 32;

    static final int STATUS_BYTES = 32;
    static final int STATUS_MSG_TAG = 0;
    static final int STATUS_NBYTES = 12;
    static final int STATUS_ERROR_CODE = 16;
    static final int STATUS_CONTEXT = 24;

    /** The size of libc's {@code struct sigaction}. */
    static final int SIGACTION_BYTES = 152;

    private Abi() {}
}
