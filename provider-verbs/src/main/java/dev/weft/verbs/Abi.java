package dev.weft.verbs;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The numbers of the C headers on 64-bit Linux, all from rdma-core's stable ABI. A test checks each against the
 * installed headers, by its name: a constant has C's, and an offset its member's, with two underscores for a dot.
 */
final class Abi {
    static final int IBV_ACCESS_LOCAL_WRITE = 1;
    static final int IBV_ACCESS_REMOTE_WRITE = 2;
    static final int IBV_ACCESS_REMOTE_READ = 4;
    static final int IBV_ACCESS_REMOTE_ATOMIC = 8;

    static final int IBV_ATOMIC_NONE = 0;

    static final int IBV_QPT_RC = 2;
    static final int IBV_QPT_UD = 4;
    static final int IBV_QPS_INIT = 1;
    static final int IBV_QPS_RTR = 2;
    static final int IBV_QPS_RTS = 3;
    static final int IBV_QP_STATE = 1;
    static final int IBV_QP_PKEY_INDEX = 16;
    static final int IBV_QP_PORT = 32;
    static final int IBV_QP_QKEY = 64;
    static final int IBV_QP_MIN_RNR_TIMER = 32768;
    static final int IBV_QP_SQ_PSN = 65536;

    static final int IBV_WR_RDMA_WRITE = 0;
    static final int IBV_WR_RDMA_WRITE_WITH_IMM = 1;
    static final int IBV_WR_SEND = 2;
    static final int IBV_WR_SEND_WITH_IMM = 3;
    static final int IBV_WR_RDMA_READ = 4;
    static final int IBV_WR_ATOMIC_CMP_AND_SWP = 5;
    static final int IBV_WR_ATOMIC_FETCH_AND_ADD = 6;
    static final int IBV_SEND_SIGNALED = 2;
    static final int IBV_SEND_INLINE = 8;

    static final int IBV_WC_SUCCESS = 0;
    static final int IBV_WC_LOC_LEN_ERR = 1;
    static final int IBV_WC_WR_FLUSH_ERR = 5;
    static final int IBV_WC_REM_ACCESS_ERR = 10;
    static final int IBV_WC_RECV_RDMA_WITH_IMM = 129;
    static final int IBV_WC_WITH_IMM = 2;

    static final int IBV_EVENT_CQ_ERR = 0;
    static final int IBV_EVENT_QP_FATAL = 1;
    static final int IBV_EVENT_QP_REQ_ERR = 2;
    static final int IBV_EVENT_QP_ACCESS_ERR = 3;
    static final int IBV_EVENT_DEVICE_FATAL = 8;
    static final int IBV_EVENT_PORT_ERR = 10;
    static final int IBV_EVENT_SRQ_ERR = 14;

    static final int RDMA_PS_TCP = 0x106;
    static final int RDMA_MAX_RESP_RES = 255;
    static final int RDMA_MAX_INIT_DEPTH = 255;
    static final int RDMA_CM_EVENT_ADDR_RESOLVED = 0;
    static final int RDMA_CM_EVENT_ADDR_ERROR = 1;
    static final int RDMA_CM_EVENT_ROUTE_RESOLVED = 2;
    static final int RDMA_CM_EVENT_ROUTE_ERROR = 3;
    static final int RDMA_CM_EVENT_CONNECT_REQUEST = 4;
    static final int RDMA_CM_EVENT_CONNECT_ERROR = 6;
    static final int RDMA_CM_EVENT_UNREACHABLE = 7;
    static final int RDMA_CM_EVENT_REJECTED = 8;
    static final int RDMA_CM_EVENT_ESTABLISHED = 9;
    static final int RDMA_CM_EVENT_DISCONNECTED = 10;
    static final int RDMA_CM_EVENT_DEVICE_REMOVAL = 11;

    static final int F_SETFL = 4;
    static final int O_NONBLOCK = 0x800;
    static final int EFD_CLOEXEC = 0x80000;
    static final int POLLIN = 1;
    static final int RLIMIT_MEMLOCK = 8;
    static final int SIGURG = 23;

    private Abi() {}

    /** The C structure whose offsets a class holds. {@code BYTES} is its size. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Struct {
        String value();
    }

    @Struct("ibv_context")
    interface IbvContext {
        int DEVICE = 0;
        int OPS__POLL_CQ = 96;
        int OPS__REQ_NOTIFY_CQ = 104;
        int OPS__POST_SRQ_RECV = 168;
        int OPS__POST_SEND = 208;
        int OPS__POST_RECV = 216;
        int ASYNC_FD = 268;
    }

    @Struct("ibv_device_attr")
    interface DeviceAttr {
        int BYTES = 232;
        int MAX_QP_WR = 112;
        int MAX_CQE = 132;
        int ATOMIC_CAP = 164;
        int MAX_SRQ_WR = 216;
    }

    @Struct("ibv_port_attr")
    interface PortAttr {
        int BYTES = 52;
        int ACTIVE_MTU = 8;
        int MAX_MSG_SZ = 20;
    }

    @Struct("ibv_async_event")
    interface AsyncEvent {
        int BYTES = 16;
        int ELEMENT = 0;
        int EVENT_TYPE = 8;
    }

    @Struct("ibv_comp_channel")
    interface CompChannel {
        int FD = 8;
    }

    @Struct("ibv_mr")
    interface Mr {
        int LKEY = 36;
        int RKEY = 40;
    }

    @Struct("ibv_srq_init_attr")
    interface SrqInitAttr {
        int BYTES = 24;
        int ATTR__MAX_WR = 8;
        int ATTR__MAX_SGE = 12;
    }

    @Struct("ibv_qp_init_attr")
    interface QpInitAttr {
        int BYTES = 64;
        int SEND_CQ = 8;
        int RECV_CQ = 16;
        int SRQ = 24;
        int CAP__MAX_SEND_WR = 32;
        int CAP__MAX_RECV_WR = 36;
        int CAP__MAX_SEND_SGE = 40;
        int CAP__MAX_RECV_SGE = 44;
        int CAP__MAX_INLINE_DATA = 48;
        int QP_TYPE = 52;
    }

    @Struct("ibv_qp_attr")
    interface QpAttr {
        int BYTES = 144;
        int QP_STATE = 0;
        int QKEY = 16;
        int MIN_RNR_TIMER = 128;
        int PORT_NUM = 129;
    }

    @Struct("ibv_qp")
    interface IbvQp {
        int QP_NUM = 52;
    }

    @Struct("ibv_ah_attr")
    interface AhAttr {
        int BYTES = 32;
        int GRH__DGID = 0;
        int GRH__SGID_INDEX = 20;
        int GRH__HOP_LIMIT = 21;
        int DLID = 24;
        int IS_GLOBAL = 29;
        int PORT_NUM = 30;
    }

    @Struct("ibv_grh")
    interface Grh {
        int BYTES = 40;
        int SGID = 8;
    }

    @Struct("ibv_sge")
    interface Sge {
        int BYTES = 16;
        int ADDR = 0;
        int LENGTH = 8;
        int LKEY = 12;
    }

    @Struct("ibv_send_wr")
    interface SendWr {
        int BYTES = 128;
        int WR_ID = 0;
        int NEXT = 8;
        int SG_LIST = 16;
        int NUM_SGE = 24;
        int OPCODE = 28;
        int SEND_FLAGS = 32;
        int IMM_DATA = 36;
        int WR__RDMA__REMOTE_ADDR = 40;
        int WR__RDMA__RKEY = 48;
        int WR__ATOMIC__REMOTE_ADDR = 40;
        int WR__ATOMIC__COMPARE_ADD = 48;
        int WR__ATOMIC__SWAP = 56;
        int WR__ATOMIC__RKEY = 64;
        int WR__UD__AH = 40;
        int WR__UD__REMOTE_QPN = 48;
        int WR__UD__REMOTE_QKEY = 52;
    }

    @Struct("ibv_recv_wr")
    interface RecvWr {
        int BYTES = 32;
        int WR_ID = 0;
        int NEXT = 8;
        int SG_LIST = 16;
        int NUM_SGE = 24;
    }

    @Struct("ibv_wc")
    interface Wc {
        int BYTES = 48;
        int WR_ID = 0;
        int STATUS = 8;
        int OPCODE = 12;
        int BYTE_LEN = 20;
        int IMM_DATA = 24;
        int QP_NUM = 28;
        int SRC_QP = 32;
        int WC_FLAGS = 36;
        int SLID = 42;
    }

    @Struct("rdma_event_channel")
    interface EventChannel {
        int FD = 0;
    }

    @Struct("rdma_cm_id")
    interface Id {
        int VERBS = 0;
        int QP = 24;
        int ROUTE__ADDR__SRC_ADDR = 32;
        int ROUTE__ADDR__DST_ADDR = 160;
    }

    @Struct("rdma_conn_param")
    interface ConnParam {
        int BYTES = 24;
        int PRIVATE_DATA = 0;
        int PRIVATE_DATA_LEN = 8;
        int RESPONDER_RESOURCES = 9;
        int INITIATOR_DEPTH = 10;
        int FLOW_CONTROL = 11;
        int RETRY_COUNT = 12;
        int RNR_RETRY_COUNT = 13;
    }

    @Struct("rdma_cm_event")
    interface CmEvent {
        int ID = 0;
        int LISTEN_ID = 8;
        int EVENT = 16;
        int STATUS = 20;
        int PARAM = 24;
    }

    @Struct("sockaddr_in6")
    interface SockaddrIn6 {
        int BYTES = 28;
    }

    @Struct("sigaction")
    interface SigAction {
        int BYTES = 152;
        int SA_HANDLER = 0;
    }

    @Struct("pollfd")
    interface PollFd {
        int BYTES = 8;
        int FD = 0;
        int EVENTS = 4;
        int REVENTS = 6;
    }
}
