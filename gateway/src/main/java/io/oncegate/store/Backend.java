package io.oncegate.store;

import io.netty.channel.EventLoop;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import java.util.concurrent.CompletableFuture;

/** An opened store, shared by the event loops. */
public interface Backend extends AutoCloseable {
  /** The view for one of the loops that the backend was opened with; always the same object. */
  Store on(EventLoop loop);

  OpenIndex index();

  AuditLog audit();

  Agenda agenda();

  Outbox outbox();

  /** Never blocks. */
  StoreStatus status();

  /**
   * Ends a loss for every instance, so that new keys are sent again. The future, which may complete
   * on any thread, says whether there was one; it fails with a {@link StoreException}.
   */
  CompletableFuture<Boolean> acceptLoss();

  /** Names the store for a person, without any password. */
  String description();

  @Override
  void close();
}
