package io.oncegate.proxy;

import io.oncegate.config.Config;
import io.oncegate.core.Events;
import io.oncegate.exchange.KeyWatch;
import io.oncegate.exchange.Observer;
import io.oncegate.http.MemoryBudget;
import java.util.concurrent.atomic.AtomicInteger;

/** What all of the proxy's connections share. */
final class Site {
  final Config.Server limits;
  final MemoryBudget budget;
  final Events events;
  final KeyWatch keyWatch;
  final Observer observer = new Observer();
  final AtomicInteger connections = new AtomicInteger();
  volatile Routing routing;
  volatile boolean draining;

  Site(Config.Server limits, MemoryBudget budget, Events events, Routing routing) {
    this.limits = limits;
    this.budget = budget;
    this.events = events;
    this.keyWatch = new KeyWatch(events);
    this.routing = routing;
  }
}
