package io.oncegate.delivery;

import io.netty.channel.EventLoop;
import io.oncegate.config.Config;
import io.oncegate.config.Upstream;
import io.oncegate.config.diff.UpstreamSettings;
import io.oncegate.http.TlsContexts;
import io.oncegate.memory.MemoryBudget;
import io.oncegate.notify.Receiver;
import io.oncegate.spi.DeliveryListener;
import io.oncegate.store.Backend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A gateway's delivery of events. It has no thread until the configuration has a receiver, or the
 * store turns out to hold events that are old enough to be given up.
 */
public final class EventDelivery implements AutoCloseable {
  private static final long FIRST_LOOK_SECONDS = 60;
  private static final long LOOK_SECONDS = 600;

  /**
   * What delivery uses of its gateway.
   *
   * @param storeLoop one of the loops that the backend was opened with
   * @param mayUseStore false until the store is known to be the right one
   */
  public record DeliveryParts(
      Backend backend,
      EventLoop storeLoop,
      BooleanSupplier mayUseStore,
      MemoryBudget budget,
      DeliveryListener listener) {}

  private final DeliveryParts parts;
  private final boolean sharedStore;
  private final Future<?> looking;
  private @Nullable DeliveryThread thread;
  private boolean closed;

  public EventDelivery(Config first, DeliveryParts parts) throws IOException {
    this.parts = parts;
    this.sharedStore = first.store().isShared();
    prepare(first).run();
    this.looking =
        parts
            .storeLoop()
            .scheduleWithFixedDelay(
                this::lookForLeftovers, FIRST_LOOK_SECONDS, LOOK_SECONDS, TimeUnit.SECONDS);
  }

  /** Reads the receivers' PEM files, and returns what puts the configuration to use. */
  public Runnable prepare(Config next) throws IOException {
    List<DeliveryThread.SecuredReceiver> targets = new ArrayList<>();
    for (Receiver receiver : next.receivers()) {
      targets.add(new DeliveryThread.SecuredReceiver(receiver, TlsContexts.client(receiver)));
    }
    Map<String, String> upstreams = new HashMap<>();
    for (Upstream upstream : next.upstreams()) {
      upstreams.put(upstream.name(), upstream.name());
      UpstreamSettings.of(upstream)
          .formerNames()
          .forEach(former -> upstreams.putIfAbsent(former, upstream.name()));
    }
    return () -> apply(targets, upstreams);
  }

  /** Waits for no receiver. What is still owed stays in the store. */
  @Override
  public void close() throws InterruptedException {
    looking.cancel(false);
    DeliveryThread running;
    synchronized (this) {
      closed = true;
      running = thread;
    }
    if (running != null) {
      running.stop();
    }
  }

  private synchronized void apply(
      List<DeliveryThread.SecuredReceiver> targets, Map<String, String> upstreams) {
    if (closed || (thread == null && targets.isEmpty())) {
      return;
    }
    if (thread == null) {
      thread = new DeliveryThread(parts, sharedStore);
    }
    thread.apply(targets, upstreams);
  }

  /**
   * Without this, the events of the last receiver to be removed would stay for ever. Younger ones
   * are left alone: they may be those of another gateway on the same store.
   */
  private synchronized void lookForLeftovers() {
    if (thread == null && parts.mayUseStore().getAsBoolean()) {
      CompletableFuture<?> unused =
          parts
              .backend()
              .outbox()
              .count()
              .thenAcceptAsync(
                  counts -> {
                    if (counts.values().stream()
                        .anyMatch(count -> count.oldestAgeMillis() >= Retries.GIVE_UP_MILLIS)) {
                      startWithoutReceivers();
                    }
                  });
    }
  }

  private synchronized void startWithoutReceivers() {
    if (!closed && thread == null) {
      thread = new DeliveryThread(parts, sharedStore);
      thread.apply(List.of(), Map.of());
    }
  }
}
