package io.oncegate.startup;

import io.netty.channel.EventLoop;
import io.oncegate.store.AuditLog;
import io.oncegate.store.Backend;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.Store;
import io.oncegate.store.StoreStatus;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import java.util.concurrent.CompletableFuture;

/**
 * A backend that reports that it can claim no key until the start has been checked. An instance
 * that is about to be refused must not look ready, or a rollout would stop a sound one for it.
 */
public record CheckedBackend(Backend backend, SettingsKeeper keeper) implements Backend {
  @Override
  public AuditLog audit() {
    return backend.audit();
  }

  @Override
  public Agenda agenda() {
    return backend.agenda();
  }

  @Override
  public Outbox outbox() {
    return backend.outbox();
  }

  @Override
  public StoreStatus status() {
    StoreStatus status = backend.status();
    return keeper.hasPassed()
        ? status
        : new StoreStatus(
            false, false, status.reachable(), status.identity(), status.epoch(), status.loss());
  }

  @Override
  public Store on(EventLoop loop) {
    return backend.on(loop);
  }

  @Override
  public OpenIndex index() {
    return backend.index();
  }

  @Override
  public CompletableFuture<Boolean> acceptLoss() {
    return backend.acceptLoss();
  }

  @Override
  public String description() {
    return backend.description();
  }

  @Override
  public void close() {
    backend.close();
  }
}
