package dev.weft.tests;

import static dev.weft.tests.Payloads.SMALL;
import static dev.weft.tests.Payloads.assertSameBytes;
import static dev.weft.tests.Payloads.blank;
import static dev.weft.tests.Payloads.payload;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.Address;
import dev.weft.ConnectionRequest;
import dev.weft.Domain;
import dev.weft.Endpoint;
import dev.weft.Event;
import dev.weft.EventQueue;
import dev.weft.PassiveEndpoint;
import dev.weft.Status;
import java.nio.ByteBuffer;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/** Listening, connecting, accepting and rejecting. */
@Needs(on = Needs.Scope.MSG)
final class ConnectionCases {
    private ConnectionCases() {}

    private record Listener(Rig rig, Host host, EventQueue events, PassiveEndpoint passive) {
        static Listener open(Rig rig, @Nullable Address address) {
            Host host = rig.host();
            EventQueue events = host.domain.openEventQueue();
            return new Listener(rig, host, events, host.domain.listen(events, address));
        }

        int maxData() {
            int max = host.domain.maxConnectionDataBytes();
            assertThat(max).isBetween(rig.raw ? 1 : Domain.MAX_CONNECTION_DATA_BYTES, Domain.MAX_CONNECTION_DATA_BYTES);
            return max;
        }

        Side dial() {
            return rig.dial(passive.address(), options -> options);
        }

        ConnectionRequest nextRequest() {
            return rig.nextEvent(events, ConnectionRequest.class);
        }

        Side accept() {
            return rig.side(host, nextRequest().accept(host.completions));
        }
    }

    @Rule({"5.4", "5.6"})
    static void dataGoesBothWaysAndBothEndsAreTold(Rig rig) {
        Listener listener = Listener.open(rig, null);
        for (int length : new int[] {0, 1, listener.maxData()}) {
            Host host = rig.host();
            ByteBuffer data = payload(1, length);
            Side client = rig.side(
                    host, host.domain.connect(host.options(), listener.passive().address(), data));
            Payloads.fill(data, 2);
            ConnectionRequest request = listener.nextRequest();
            assertThat(request.listener()).isSameAs(listener.passive());
            assertThat(request.data().isReadOnly()).isTrue();
            assertSameBytes(request.data(), payload(1, length));
            Side server =
                    rig.side(listener.host(), request.accept(listener.host().options(), data));
            Payloads.fill(data, 3);
            assertThat(client.nextEvent(Event.Connected.class))
                    .isEqualTo(new Event.Connected(client.endpoint(), payload(2, length)));
            assertThat(server.nextEvent(Event.Connected.class))
                    .isEqualTo(new Event.Connected(server.endpoint(), blank(0)));
            server.reach(client);
            assertThat(client.peer().route()).contains(rig.route);
        }
    }

    @Rule("5.4")
    static void operationsMayBePostedBeforeTheAnswer(Rig rig) {
        Listener listener = Listener.open(rig, null);
        Side client = listener.dial();
        Op receive = client.receive(blank(SMALL));
        client.send(payload(1, SMALL)).staysPending();
        Side server = listener.accept();
        server.send(blank(SMALL));
        server.expect(payload(1, SMALL));
        receive.ok();
    }

    @Rule({"5.4", "3.8"})
    static void endpointsMayShareTheListenersEventQueue(Rig rig) {
        Listener listener = Listener.open(rig, null);
        Address address = listener.passive().address();
        Rig.Task server = rig.lend(listener.host(), () -> {
            ConnectionRequest request =
                    (ConnectionRequest) requireNonNull(listener.events().await(Rig.FOR_EVER));
            Endpoint accepted = request.accept(listener.host().options().events(listener.events()));
            assertThat(listener.events().await(Rig.FOR_EVER)).isEqualTo(new Event.Connected(accepted, blank(0)));
            assertThat(listener.events().await(Rig.FOR_EVER)).isEqualTo(new Event.Disconnected(accepted.peer()));
        });
        Side client = rig.dial(address, options -> options);
        client.nextEvent(Event.Connected.class);
        client.close();
        server.join();
    }

    @Rule("5.5")
    static void aRejectionCarriesDataAndFailsTheOperations(Rig rig) {
        Listener listener = Listener.open(rig, null);
        Side client = listener.dial();
        List<Op> operations = List.of(client.send(blank(SMALL)), client.receive(blank(SMALL)));
        listener.nextRequest().reject(payload(1, listener.maxData()));
        assertThat(client.nextEvent(Event.Rejected.class))
                .isEqualTo(new Event.Rejected(client.endpoint(), payload(1, listener.maxData())));
        operations.forEach(op -> op.endsAs(Status.REJECTED));
        client.assertNoEvent();
        listener.dial().reach(listener.accept());
    }

    @Rule("5.5")
    static void aRejectionNeedsNoData(Rig rig) {
        Listener listener = Listener.open(rig, null);
        Host host = rig.host();
        Side client = rig.side(
                host, host.domain.connect(host.completions, listener.passive().address()));
        listener.nextRequest().reject();
        assertThat(client.nextEvent(Event.Rejected.class)).isEqualTo(new Event.Rejected(client.endpoint(), blank(0)));
    }

    @Rule("5.5")
    static void closingAListenerRejectsOnlyTheUnanswered(Rig rig) {
        Listener listener = Listener.open(rig, null);
        Side accepted = listener.dial();
        Side server = listener.accept();
        Side unanswered = listener.dial();
        listener.nextRequest();
        listener.passive().close();
        unanswered.nextEvent(Event.Rejected.class);
        accepted.reach(server);
    }

    @Rule({"5.4", "1.4"})
    static void dataIsBoundedAndARequestIsAnsweredOnce(Rig rig) {
        Listener listener = Listener.open(rig, null);
        Host host = listener.host();
        ByteBuffer tooLong = blank(listener.maxData() + 1);
        Side client = listener.dial();
        ConnectionRequest request = listener.nextRequest();
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> host.domain.connect(host.options(), listener.passive().address(), tooLong),
                () -> request.accept(host.options(), tooLong),
                () -> request.reject(tooLong))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(call)
                    .withMessageContaining(Integer.toString(listener.maxData()));
        }
        Side server = rig.side(host, request.accept(host.options()));
        assertThatIllegalStateException().isThrownBy(() -> request.accept(host.options()));
        assertThatIllegalStateException().isThrownBy(() -> request.reject(blank(0)));
        client.reach(server);
    }

    @Rule({"5.4", "1.1"})
    static void acceptingAClientThatHasGoneEndsTheEndpoint(Rig rig) {
        Listener listener = Listener.open(rig, null);
        Side client = listener.dial();
        ConnectionRequest request = listener.nextRequest();
        client.close();
        rig.settle();
        Side server = rig.side(listener.host(), request.accept(listener.host().options()));
        rig.until("PeerFailed", () -> server.endpoint().events().poll() instanceof Event.PeerFailed);
    }

    @Rule("6.5")
    static void aClientMayConnectBeforeItsServerListens(Rig rig) {
        Address address = rig.vacantAddress();
        Side client = rig.dial(address, options -> options);
        client.assertNoEvent();
        client.reach(Listener.open(rig, address).accept());
        client.nextEvent(Event.Connected.class);
    }

    @Rule({"6.4", "1.1"})
    static void afterTheEndEveryOperationFails(Rig rig, Side a, Side b) {
        Op anySource = a.receive(blank(1));
        b.close();
        anySource.endsAs(Status.PEER_CLOSED);
        a.send(blank(1)).endsAs(Status.PEER_CLOSED);
        a.receive(blank(1)).endsAs(Status.PEER_CLOSED);
    }
}
