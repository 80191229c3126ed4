package io.oncegate.proxy;

import io.oncegate.config.Config;
import io.oncegate.http.MemoryBudget;
import io.oncegate.observe.ChangedKeyDetector;
import io.oncegate.observe.ObserveModeTracker;
import io.oncegate.spi.TelemetryListener;
import java.util.concurrent.atomic.AtomicInteger;

/** What all of the proxy's connections share. */
final class ProxyContext {
  final Config.Server limits;
  final MemoryBudget budget;

  /** Anyone can send a webhook, and must not be able to crowd out the payments. */
  final MemoryBudget unverified;

  final TelemetryListener telemetry;
  final ChangedKeyDetector changedKeys;
  final ObserveModeTracker observeMode = new ObserveModeTracker();
  final AtomicInteger connections = new AtomicInteger();
  volatile Routing routing;
  volatile boolean draining;

  ProxyContext(
      Config.Server limits, MemoryBudget budget, TelemetryListener telemetry, Routing routing) {
    this.limits = limits;
    this.budget = budget;
    this.unverified = budget.half();
    this.telemetry = telemetry;
    this.changedKeys = new ChangedKeyDetector(telemetry);
    this.routing = routing;
  }
}
