package dev.weft.cli.bench;

import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.cli.Control;
import dev.weft.cli.ToolException;
import dev.weft.cli.bench.Orders.Order;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The passive side: does what one client orders, until that client has finished. */
final class Server {
    private static final RemoteRegion NO_REGION = new RemoteRegion(0, 0);

    private Server() {}

    static void serve(Control control, Consumer<String> notes) {
        Meeting.greet(control);
        while (true) {
            String request = control.takeText("its next request");
            if (request.isEmpty()) {
                return;
            }
            Meeting meeting = Meeting.parse(request);
            Info info;
            try {
                info = meeting.offer(control);
            } catch (ToolException e) {
                control.sendText(String.valueOf(e.getMessage()));
                continue;
            }
            control.sendText("");
            Venue.hold(info, meeting.variant(), control, true, notes, Server::followOrders);
        }
    }

    private static void followOrders(Side side) {
        Orders orders = new Orders(side.talk());
        Order order = orders.take();
        while (order != null) {
            order = followJob(order, orders, side);
        }
    }

    /** Follows the orders for one job, and returns the first that is for another. */
    private static @Nullable Order followJob(Order first, Orders orders, Side side) {
        List<Workload> workloads = side.setUp(first.job());
        Workload workload = workloads.getFirst();
        try (MemoryRegion region = workload.expose()) {
            RemoteRegion handle = region == null ? NO_REGION : region.remote();
            Order order = first;
            while (order != null && order.number() == first.number()) {
                long rounds = order.rounds();
                workloads.forEach(Workload::prepare);
                orders.answer(handle);
                side.startOthers(workloads, other -> {
                    other.followRounds(rounds);
                    other.talk.drain();
                });
                workload.followRounds(rounds);
                side.awaitOthers();
                order = orders.take();
            }
            return order;
        }
    }
}
