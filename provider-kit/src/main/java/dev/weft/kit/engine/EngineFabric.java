package dev.weft.kit.engine;

import dev.weft.Domain;
import dev.weft.Fabric;
import dev.weft.FabricException;
import dev.weft.Info;
import dev.weft.Log;
import dev.weft.Progress;
import dev.weft.Protection;
import dev.weft.Settings;
import dev.weft.kit.link.LocalRoute;
import dev.weft.kit.link.Reactor;
import dev.weft.kit.link.Transport;
import dev.weft.kit.loop.EventLoop;
import dev.weft.kit.setup.Surroundings;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A fabric whose endpoints are the engine's. */
public final class EngineFabric implements Fabric {
    private final Info info;
    private final Function<Reactor, Transport> transports;
    private final Set<EngineDomain> domains = new LinkedHashSet<>();
    private boolean closed;

    /** Each domain gets a transport of its own. */
    public EngineFabric(Info info, Function<Reactor, Transport> transports) {
        this.info = info;
        this.transports = transports;
    }

    @Override
    public Info info() {
        return info;
    }

    @Override
    public synchronized Domain openDomain() {
        if (closed) {
            throw new IllegalStateException("the fabric is closed");
        }
        Log log = Log.of(info.provider());
        Protection protection = info.protection(); // It may fail, so it comes before all that would need closing.
        EventLoop loop;
        try {
            loop = new EventLoop(info.hints().threading(), info.hints().progress());
        } catch (IOException e) {
            throw new FabricException("cannot open a domain: " + e, e);
        }
        Services services;
        try {
            services = loop.call(() -> {
                Transport transport = transports.apply(loop);
                return new Services(
                        info,
                        protection,
                        log,
                        loop,
                        transport,
                        transport.sharedFiles() == null ? localRoute(loop) : null);
            });
        } catch (RuntimeException e) {
            loop.run(loop::close);
            throw e;
        }
        EngineDomain domain = new EngineDomain(this, services);
        domains.add(domain);
        if (info.hints().progress() == Progress.AUTO) {
            ExitHook.watch(domain);
        }
        return domain;
    }

    /** In an application server the route's provider may be in the thread's class loader, and this one above it. */
    private Surroundings.@Nullable NamedTransport localRoute(Reactor reactor) {
        Settings settings = info.hints().settings();
        try {
            for (ClassLoader loader : new LinkedHashSet<>(Arrays.asList(
                    info.provider().getClass().getClassLoader(),
                    Thread.currentThread().getContextClassLoader()))) {
                for (LocalRoute route : ServiceLoader.load(LocalRoute.class, loader)) {
                    List<String> names = route.names();
                    if (info.hints().providers().allows(names)
                            && settings.get(Settings.PROVIDER).allows(names)) {
                        return new Surroundings.NamedTransport(
                                names.getFirst(), route.openLocalTransport(settings, reactor));
                    }
                }
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            Log.of(info.provider())
                    .log(System.Logger.Level.WARNING, () -> "peers on this host go without shared memory: " + e);
        }
        return null;
    }

    @Override
    public String toString() {
        return info.provider().name() + " fabric " + info.offer().device().fabric();
    }

    synchronized void forget(EngineDomain domain) {
        domains.remove(domain);
    }

    @Override
    public void close() {
        List<EngineDomain> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(domains);
        }
        CloseHelper.closeAll(open);
    }
}
