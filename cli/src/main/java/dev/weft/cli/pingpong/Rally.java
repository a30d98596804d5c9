package dev.weft.cli.pingpong;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.EndpointType;
import dev.weft.Options;
import dev.weft.Peer;
import dev.weft.cli.Control;
import dev.weft.cli.Conversation;
import dev.weft.cli.Payloads;
import dev.weft.cli.ToolException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The test itself, once the endpoints have met. One receive is always posted, as datagrams need. */
final class Rally {
    private static final long TAG = 1234;
    private static final byte[] QUESTION = "q\0".getBytes(US_ASCII);
    private static final byte[] ANSWER = "a\0".getBytes(US_ASCII);
    private static final byte[] COUNT_OK = "cnt ok\0".getBytes(US_ASCII);
    private static final byte[] FIN = "fin\0".getBytes(US_ASCII);
    private static final int COUNT_BYTES = 10;

    private final Plan plan;
    private final boolean isClient;
    private final Control control;
    private final Conversation talk;
    private final List<Integer> sizes;
    private final Payloads payloads;
    private final ByteBuffer landing;
    private final ByteBuffer view;
    private long sentMessages;
    private long receivedMessages;

    Rally(Plan plan, boolean isClient, Control control, Peer peer, List<Integer> sizes) {
        this.plan = plan;
        this.isClient = isClient;
        this.control = control;
        this.sizes = sizes;
        int largest = Math.max(Collections.max(sizes), FIN.length);
        payloads = new Payloads(largest);
        landing = Payloads.pageAligned(largest);
        view = landing.duplicate();
        talk = new Conversation(peer, plan.tagged(), control);
    }

    void play(PrintWriter out) {
        expect();
        for (int size : sizes) {
            synchronise();
            long startNs = System.nanoTime();
            for (int i = 0; i < plan.iterations(); i++) {
                if (isClient) {
                    send(size);
                    receive(size);
                } else {
                    receive(size);
                    send(size);
                }
            }
            long elapsedNs = System.nanoTime() - startNs;
            long answered = isClient ? sendCount() : takeCount();
            if (size == sizes.getFirst()) {
                out.println(Table.HEADER);
            }
            out.println(Table.row(size, plan.iterations(), answered, elapsedNs));
            out.flush();
        }
        finish();
    }

    private void synchronise() {
        if (isClient) {
            control.send(QUESTION);
        }
        takeExactly(isClient ? ANSWER : QUESTION, "the start of the next size", () -> pollSilently("has fewer sizes"));
        if (!isClient) {
            control.send(ANSWER);
        }
    }

    private void send(int size) {
        talk.send(payloads.source(), Payloads.offset(sentMessages++), size, TAG);
        talk.finishOperations();
    }

    private void receive(int size) {
        long length = awaitMessage("has fewer iterations");
        if (length != size) {
            throw Partner.differs("a message of " + length + " bytes arrived where " + size + " were due");
        }
        if (plan.checked()) {
            payloads.check(receivedMessages++, view, 0, size);
        }
        expect();
    }

    private void expect() {
        talk.expect(landing, 0, landing.capacity(), TAG);
    }

    /** Returns the message's length. The peer has nothing to say on the control connection meanwhile. */
    private long awaitMessage(String otherwise) {
        while (talk.isExpecting()) {
            talk.poll();
            if (control.hasUnread()) {
                throw Partner.differs("the peer " + otherwise);
            }
        }
        return talk.drain();
    }

    /** Makes progress at a time when the peer has nothing to send on the fabric. */
    private void pollSilently(String otherwise) {
        talk.poll();
        if (!talk.isExpecting()) {
            throw Partner.differs("the peer " + otherwise);
        }
    }

    private long sendCount() {
        control.send(Arrays.copyOf(Integer.toString(plan.iterations()).getBytes(US_ASCII), COUNT_BYTES));
        takeExactly(COUNT_OK, "its answer to the count", talk::poll);
        return plan.iterations();
    }

    private long takeCount() {
        byte[] item = control.take(COUNT_BYTES, "its count", () -> pollSilently("has more iterations"));
        String count = new String(item, US_ASCII).split("\0", -1)[0];
        if (!count.matches("[0-9]+")) {
            throw new ToolException("the peer sent something other than its count");
        }
        control.send(COUNT_OK);
        return Long.parseLong(count);
    }

    private void takeExactly(byte[] due, String what, Runnable meanwhile) {
        if (!Arrays.equals(control.take(due.length, what, meanwhile), due)) {
            throw Partner.differs("the peer sent something other than " + what);
        }
    }

    private void finish() {
        Options options = plan.type() == EndpointType.DGRAM ? Options.NONE : Options.TRANSMIT_COMPLETE;
        talk.sendLast(ByteBuffer.wrap(FIN), TAG, options);
        if (awaitMessage("has more sizes") != FIN.length
                || !landing.slice(0, FIN.length).equals(ByteBuffer.wrap(FIN))) {
            throw Partner.differs("the peer's last message is not the end of the test");
        }
    }
}
