package dev.weft.cli.bench;

import dev.weft.Info;
import dev.weft.MemoryRegion;
import dev.weft.RemoteRegion;
import dev.weft.cli.Control;
import dev.weft.cli.Conversation;
import dev.weft.cli.ToolException;
import dev.weft.cli.bench.Orders.Order;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The passive side: does what one client orders, until that client has finished. */
final class Server {
    private static final RemoteRegion NO_REGION = new RemoteRegion(0, 0);

    private Server() {}

    static void serve(Control control, Consumer<String> notes) {
        Meeting.greet(control);
        while (true) {
            String provider = control.takeText("its next request");
            if (provider.isEmpty()) {
                return;
            }
            Meeting meeting = Meeting.take(provider, control);
            Info info;
            try {
                info = meeting.offer(control);
            } catch (ToolException e) {
                control.sendText(String.valueOf(e.getMessage()));
                continue;
            }
            control.sendText("");
            Meeting.hold(info, control, 0, notes, Server::followOrders);
        }
    }

    private static void followOrders(Conversation talk) {
        Orders orders = new Orders(talk);
        Order order = orders.take();
        while (order != null) {
            order = followJob(order, orders, order.job().workload(talk));
        }
    }

    /** Follows the orders for one job, and returns the first that is for another. */
    private static @Nullable Order followJob(Order first, Orders orders, Workload workload) {
        try (MemoryRegion region = workload.expose()) {
            RemoteRegion handle = region == null ? NO_REGION : region.remote();
            Order order = first;
            while (order != null && order.number() == first.number()) {
                workload.prepare();
                orders.answer(handle);
                for (long left = workload.needsFollower() ? order.rounds() : 0; left > 0; left--) {
                    workload.follow(left == 1);
                }
                order = orders.take();
            }
            return order;
        }
    }
}
