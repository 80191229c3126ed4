package io.oncegate.upstream;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.SslContext;
import io.netty.resolver.AddressResolverGroup;
import io.netty.resolver.dns.DnsAddressResolverGroup;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.oncegate.auth.Auth;
import io.oncegate.auth.Authenticator;
import io.oncegate.auth.OAuthAuthenticator;
import io.oncegate.auth.OAuthClient;
import io.oncegate.auth.TokenCache;
import io.oncegate.config.Upstream;
import io.oncegate.http.NettyLoop;
import io.oncegate.http.TlsContexts;
import io.oncegate.http.Transport;
import io.oncegate.memory.MemoryBudget;
import io.oncegate.notify.Receiver;
import io.oncegate.spi.Loop;
import io.oncegate.spi.ReceiverClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The maker of clients for providers, which share the loops' DNS resolvers and the memory budget.
 */
public final class UpstreamClientFactory implements AutoCloseable {
  private final List<EventLoop> loops = new ArrayList<>();
  private final MemoryBudget budget;
  private final AddressResolverGroup<InetSocketAddress> resolvers =
      new DnsAddressResolverGroup(
          new DnsNameResolverBuilder()
              .datagramChannelType(Transport.datagramChannel())
              .socketChannelType(Transport.socketChannel()));

  /**
   * Checks bodies that would stall a loop. Its queue is as long as the calls in flight, at most.
   */
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(
          new DefaultThreadFactory("oncegate-answer", /* daemon= */ true));

  private record TokenOwner(String upstream, OAuthClient client) {}

  /** A token lasts as long as any client uses it, and so outlives a reload that keeps its owner. */
  private final Cache<TokenOwner, TokenCache> tokens = Caffeine.newBuilder().weakValues().build();

  public UpstreamClientFactory(EventLoopGroup group, MemoryBudget budget) {
    group.forEach(loop -> loops.add((EventLoop) loop));
    this.budget = budget;
  }

  /** One client for each loop. A client needs no closing: its idle connections expire. */
  public Map<EventLoop, NettyUpstreamClient> create(Upstream upstream) throws IOException {
    return create(upstream, upstream.url(), authenticators(upstream));
  }

  private Map<EventLoop, NettyUpstreamClient> create(
      Upstream upstream, URI url, Function<EventLoop, Authenticator> authenticators)
      throws IOException {
    SslContext tls =
        url.getScheme().equals("https")
            ? TlsContexts.client(upstream.name(), upstream.tls())
            : null;
    RequestHeads heads = new RequestHeads(url);
    Upstream.Capacity capacity = upstream.capacity();
    Map<EventLoop, NettyUpstreamClient> clients = new HashMap<>();
    for (EventLoop loop : loops) {
      Dialer dialer = new Dialer(loop, resolvers, url, upstream.proxy(), tls);
      clients.put(
          loop,
          new NettyUpstreamClient(
              loop,
              dialer,
              heads,
              budget.upstream(upstream.name()),
              worker,
              authenticators.apply(loop),
              perLoop(capacity.connections()),
              perLoop(capacity.inFlight())));
    }
    return clients;
  }

  private Function<EventLoop, Authenticator> authenticators(Upstream upstream) throws IOException {
    if (!(upstream.auth() instanceof OAuthClient client)) {
      Authenticator fixed =
          upstream.auth() instanceof Auth.Fixed auth
              ? Authenticator.of(auth.headers())
              : Authenticator.NONE;
      return loop -> fixed;
    }
    TokenCache cache =
        tokens.get(
            new TokenOwner(upstream.name(), client), owner -> new TokenCache(owner.upstream()));
    Map<EventLoop, NettyUpstreamClient> endpoints =
        create(upstream, client.tokenUrl(), loop -> Authenticator.NONE);
    return loop ->
        new OAuthAuthenticator(
            new NettyLoop(loop),
            cache,
            client,
            requireNonNull(endpoints.get(loop)),
            upstream.fallback().policy(),
            upstream.capacity().inFlight());
  }

  /** A client for a receiver of events, on one of the loops. Requests carry their whole path. */
  public ReceiverClient create(
      Receiver receiver, @Nullable SslContext tls, EventLoop loop, int maxConnections) {
    Dialer dialer = new Dialer(loop, resolvers, receiver.url(), receiver.proxy(), tls);
    Pool pool = new Pool(loop, dialer, budget.unrouted(), maxConnections, maxConnections);
    RequestHeads heads = new RequestHeads(URI.create(receiver.origin()));
    Loop timers = new NettyLoop(loop);
    return (request, then) -> new StatusCall(timers, heads, request, then).start(pool);
  }

  @Override
  public void close() {
    resolvers.close();
    worker.shutdown();
  }

  private int perLoop(int total) {
    return Math.max(1, total / loops.size());
  }
}
