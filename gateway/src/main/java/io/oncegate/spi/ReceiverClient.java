package io.oncegate.spi;

import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Request;
import java.util.function.Consumer;

/** One event loop's client for one receiver of events. */
public interface ReceiverClient {
  /** The longest that a post takes, connecting included. */
  long TIMEOUT_MILLIS = 15_000;

  /**
   * Sends the request once and follows no redirect. Reports exactly once, on the loop, after
   * returning. An answer comes without its body.
   */
  void post(Request request, Consumer<Outcome> then);
}
