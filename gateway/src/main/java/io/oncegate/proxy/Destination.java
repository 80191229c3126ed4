package io.oncegate.proxy;

import static java.util.Objects.requireNonNull;

import io.netty.channel.EventLoop;
import io.oncegate.config.Upstream;
import io.oncegate.exchange.ExchangeContext;
import io.oncegate.memory.Account;
import io.oncegate.upstream.NettyUpstreamClient;
import java.util.Map;

/** One upstream, with each loop's means of serving it. */
public record Destination(Upstream upstream, Account memory, Map<EventLoop, LoopClients> clients) {
  /** What one loop uses. */
  public record LoopClients(ExchangeContext exchanges, NettyUpstreamClient client) {}

  public LoopClients on(EventLoop loop) {
    return requireNonNull(clients.get(loop));
  }
}
