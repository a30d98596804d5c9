package dev.weft.cli.pingpong;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Address;
import dev.weft.AddressFormat;
import dev.weft.cli.Control;
import dev.weft.cli.ToolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The other program, as set-up on the control connection reveals it.
 *
 * <p>libfabric's protocol has no place for options, so a Weft server first sends {@link #MARK} as TCP urgent data, which
 * libfabric's client never sees. A Weft client answers with the mark and its options, and after the server's name gets
 * the server's. Only between two such ends is anything sent that libfabric would not send.
 */
final class Partner {
    /** Nothing that libfabric's program sends first starts with it. */
    private static final int MARK = 'W';

    private static final int FI_SOCKADDR_IN = 2;
    private static final int FI_SOCKADDR_IN6 = 3;
    private static final int FI_ADDR_STR = 9;
    private static final int MAX_NAME_BYTES = 1024;

    private final Control control;
    private final Plan plan;
    private boolean isWeft;

    /** An endpoint's name as it travels. A socket address does not say whose it is. */
    @SuppressWarnings("ArrayRecordComponent") // Names are never compared.
    record Name(AddressFormat format, byte[] bytes) {
        Address address(String provider) {
            if (format != AddressFormat.NAME) {
                return Address.fromSocketAddressBytes(provider, bytes);
            }
            return Address.parse(new String(bytes, UTF_8).replaceAll("\\p{Cc}", ""));
        }
    }

    Partner(Control control, Plan plan) {
        this.control = control;
        this.plan = plan;
    }

    boolean isWeft() {
        return isWeft;
    }

    /** The server's first step. */
    void announce() {
        control.sendUrgent(MARK);
    }

    /** Waits for the other end's first byte, and takes it if it is the mark. */
    boolean recognise(String what, Runnable meanwhile) {
        control.await(1, what, meanwhile);
        if (control.peek() == MARK) {
            control.take(1, what, meanwhile);
            isWeft = true;
        }
        return isWeft;
    }

    /** A Weft client's answer to the mark. */
    void answerMark() {
        control.send(new byte[] {MARK});
    }

    void sendOptions() {
        control.sendText(plan.toString());
    }

    void compareOptions() {
        String theirs = control.takeText("its options");
        if (!theirs.equals(plan.toString())) {
            throw new ToolException("the options differ: this end has '" + plan + "', and the other '" + theirs + "'");
        }
    }

    void sendName(Address address, AddressFormat format) {
        byte[] bytes = format == AddressFormat.NAME ? (address + "\0").getBytes(UTF_8) : address.toSocketAddressBytes();
        int code = format == AddressFormat.NAME
                ? FI_ADDR_STR
                : address.host().contains(":") ? FI_SOCKADDR_IN6 : FI_SOCKADDR_IN;
        control.send(ByteBuffer.allocate(2 * Integer.BYTES + bytes.length)
                .putInt(bytes.length)
                .order(ByteOrder.nativeOrder())
                .putInt(code)
                .put(bytes)
                .array());
    }

    Name takeName() {
        String what = "the name of its endpoint";
        control.await(1, what, Control.IDLE);
        if (control.peek() != 0) {
            throw differs("the peer sent something other than " + what);
        }
        ByteBuffer head = ByteBuffer.wrap(control.take(2 * Integer.BYTES, what, Control.IDLE));
        int length = head.getInt();
        int code = head.order(ByteOrder.nativeOrder()).getInt();
        if (length > MAX_NAME_BYTES) {
            throw new ToolException("the peer is not fi_pingpong: it announced a name of " + length + " bytes");
        }
        byte[] bytes = control.take(length, what, Control.IDLE);
        if (code == FI_SOCKADDR_IN || code == FI_SOCKADDR_IN6) {
            return new Name(code == FI_SOCKADDR_IN ? AddressFormat.IPV4 : AddressFormat.IPV6, bytes);
        }
        if (code != FI_ADDR_STR || !isWeft) {
            throw new ToolException("the peer's endpoint has no IP address (its format is " + code
                    + "): give libfabric's fi_pingpong -p tcp, or in 1.17 -p net");
        }
        return new Name(AddressFormat.NAME, bytes);
    }

    /** The failure to throw when the peer does what only other options explain. */
    static ToolException differs(String symptom) {
        return new ToolException(symptom + ", so the options differ");
    }
}
