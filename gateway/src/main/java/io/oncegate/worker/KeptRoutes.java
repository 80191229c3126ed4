package io.oncegate.worker;

import io.oncegate.core.message.Stall;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.exchange.ProtectedRequest;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;

/**
 * An upstream's routes as they are configured now, which read a kept request as they would a retry.
 */
public interface KeptRoutes {

  /**
   * The future may complete on any thread.
   *
   * @param memory is asked for more bytes before they are allocated
   */
  CompletableFuture<RouteResult> read(KeptRequest kept, LongPredicate memory);

  /** What the routes make of a kept request. */
  sealed interface RouteResult {}

  /** Its route keeps requests. */
  record OnRoute(ProtectedRequest request) implements RouteResult {}

  /** The worker may do nothing with it. */
  record OffRoute(Stall why) implements RouteResult {}

  /** There is no memory to read it just now. */
  record NoMemory() implements RouteResult {}
}
