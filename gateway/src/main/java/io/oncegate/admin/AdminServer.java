package io.oncegate.admin;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.NetUtil;
import io.oncegate.config.Config;
import io.oncegate.core.Events;
import io.oncegate.core.Response;
import io.oncegate.exchange.OperatorDesk;
import io.oncegate.http.Transport;
import io.oncegate.store.Backend;
import io.prometheus.client.CollectorRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** The admin listener, and the table of its routes. */
public final class AdminServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 128;
  private static final int RECORD_THREADS = 4;

  private final Workers recordWorkers = new Workers("oncegate-admin", RECORD_THREADS);

  /** Apart from the others, so that a long bulk release cannot hold up a scrape. */
  private final Workers statusWorkers = new Workers("oncegate-status", 1);

  private final Router router;
  private final ChannelGroup connections;
  private final ChannelFuture bound;

  private AdminServer(
      Config config, EventLoopGroup loops, Status status, OperatorDesk desk, List<Endpoint> extra) {
    router = new Router(new Guard(config.admin()));
    connections = new DefaultChannelGroup(loops.next(), true);
    routeStatus(status);
    routeRecords(new RecordQueries(desk, config.upstreams()), new RecordActions(desk));
    extra.forEach(this::route);
    bound = bind(loops, config.admin().listen());
  }

  /**
   * Returns once the port is open.
   *
   * @param loops the loops that {@code backend} was opened with
   * @param extra the demo's routes; empty outside the demo
   */
  public static AdminServer start(
      Config config,
      EventLoopGroup loops,
      Backend backend,
      CollectorRegistry registry,
      Events events,
      BooleanSupplier draining,
      List<Endpoint> extra)
      throws IOException {
    EventLoop loop = loops.next();
    OperatorDesk desk = new OperatorDesk(backend.on(loop), loop, events);
    Status status = new Status(config.upstreams(), backend, registry, draining, !extra.isEmpty());
    AdminServer server = new AdminServer(config, loops, status, desk, extra);
    Throwable failure = server.bound.awaitUninterruptibly().cause();
    if (failure != null) {
      throw new IOException(
          "Cannot listen on "
              + NetUtil.toSocketAddressString(config.admin().listen())
              + " (admin.listen): "
              + failure.getMessage(),
          failure);
    }
    return server;
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) bound.channel().localAddress();
  }

  /** Call it off the loops, and before the backend closes. */
  @Override
  public void close() {
    bound.channel().close().awaitUninterruptibly();
    connections.close().awaitUninterruptibly();
    recordWorkers.close();
    statusWorkers.close();
  }

  private void routeStatus(Status status) {
    router.add("GET", "/healthz", (call, responder) -> responder.send(status.health()));
    router.add("GET", "/readyz", (call, responder) -> responder.send(status.readiness()));
    router.add("GET", "/metrics", statusWorkers.answering(call -> status.metrics()));
    router.add("GET", "/api/stats", statusWorkers.answering(call -> status.stats()));
    router.add("GET", "/", statusWorkers.answering(call -> ConsoleFiles.read("index.html")));
    router.add(
        "GET",
        "/console/{name}",
        statusWorkers.answering(call -> ConsoleFiles.read(call.parameter("name"))));
  }

  private void routeRecords(RecordQueries queries, RecordActions actions) {
    router.add("GET", "/api/records", recordWorkers.answering(queries::list));
    router.add("GET", "/api/records/{id}", recordWorkers.answering(queries::show));
    router.add("POST", "/api/records/{id}/resolve", recordWorkers.running(actions::resolve));
    router.add("POST", "/api/records/{id}/release", recordWorkers.running(actions::release));
    router.add("POST", "/api/records/release", recordWorkers.running(actions::releaseAll));
  }

  private void route(Endpoint endpoint) {
    router.add(
        endpoint.method(),
        endpoint.pattern(),
        (call, responder) -> {
          CompletableFuture<Response> answer = endpoint.handler().handle(call);
          answer.whenComplete(
              (response, failure) -> responder.attempt(() -> responder.send(answer.join())));
        });
  }

  private ChannelFuture bind(EventLoopGroup loops, InetSocketAddress address) {
    return new ServerBootstrap()
        .group(loops)
        .channel(Transport.serverChannel())
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                if (connections.size() < MAX_CONNECTIONS) {
                  connections.add(channel);
                  AdminConnection.install(channel, router);
                } else {
                  channel.close();
                }
              }
            })
        .bind(address);
  }
}
