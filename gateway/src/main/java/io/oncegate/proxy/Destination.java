package io.oncegate.proxy;

import static java.util.Objects.requireNonNull;

import io.netty.channel.EventLoop;
import io.oncegate.config.Upstream;
import io.oncegate.exchange.Exchanges;
import io.oncegate.upstream.ProviderLink;
import java.util.Map;

/** One upstream, with each loop's means of serving it. */
public record Destination(Upstream upstream, Map<EventLoop, Lane> lanes) {
  /** What one loop uses. */
  public record Lane(Exchanges exchanges, ProviderLink link) {}

  Lane on(EventLoop loop) {
    return requireNonNull(lanes.get(loop));
  }
}
