package io.oncegate.delivery;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.SslContext;
import io.oncegate.http.NettyLoop;
import io.oncegate.http.Transport;
import io.oncegate.notify.Receiver;
import io.oncegate.spi.ReceiverClient;
import io.oncegate.upstream.UpstreamClientFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The event loop on which events are rendered, signed and posted. It serves no request. */
final class DeliveryThread {
  private static final int MAX_CONNECTIONS = Throttle.MAX_POSTS * (1 + Queues.MAX_ORPHANS);

  /** Enough for a healthy receiver, which is thus spared a repeat at each restart. */
  private static final long FINISH_POSTS_MILLIS = 200;

  private static final long MAX_STOP_MILLIS = 1_000;
  private static final long STOP_POLL_MILLIS = 5;

  /** A receiver, with its TLS context unless its URL is plain. */
  record SecuredReceiver(Receiver receiver, @Nullable SslContext tls) {}

  private final EventLoopGroup group = Transport.newLoops("oncegate-events", 1);
  private final EventLoop loop = group.next();
  private final UpstreamClientFactory clients;
  private final Queues queues;

  DeliveryThread(EventDelivery.DeliveryParts parts, boolean sharedStore) {
    clients = new UpstreamClientFactory(group, parts.budget());
    queues =
        new Queues(
            new QueueSender.Context(
                new NettyLoop(loop),
                parts.backend().outbox(),
                parts.mayUseStore(),
                parts.listener()),
            sharedStore
                ? new NotedMarks(parts.backend().on(parts.storeLoop()), parts.storeLoop())
                : null);
  }

  void apply(List<SecuredReceiver> targets, Map<String, String> upstreams) {
    Map<String, ReceiverLink> links = new HashMap<>();
    for (SecuredReceiver target : targets) {
      Receiver receiver = target.receiver();
      ReceiverClient client = clients.create(receiver, target.tls(), loop, MAX_CONNECTIONS);
      links.put(receiver.name(), new ReceiverLink(receiver, client));
    }
    loop.execute(() -> queues.apply(links, upstreams));
  }

  void stop() throws InterruptedException {
    CountDownLatch idle = new CountDownLatch(1);
    loop.execute(queues::stop);
    Future<?> abandoning =
        loop.schedule(queues::abandonPosts, FINISH_POSTS_MILLIS, TimeUnit.MILLISECONDS);
    Future<?> watching =
        loop.scheduleWithFixedDelay(
            () -> {
              if (queues.isIdle()) {
                idle.countDown();
              }
            },
            0,
            STOP_POLL_MILLIS,
            TimeUnit.MILLISECONDS);
    try {
      // If the store is slower than this, the leases end by themselves.
      boolean unused = idle.await(MAX_STOP_MILLIS, TimeUnit.MILLISECONDS);
    } finally {
      abandoning.cancel(false);
      watching.cancel(false);
      clients.close();
      group.shutdownGracefully(0, MAX_STOP_MILLIS, TimeUnit.MILLISECONDS).await();
    }
  }
}
