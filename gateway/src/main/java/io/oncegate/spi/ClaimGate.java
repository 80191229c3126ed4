package io.oncegate.spi;

import io.oncegate.core.policy.Policy;
import io.oncegate.core.record.Identity;
import java.util.function.Consumer;

/**
 * Holds back an upstream's claims until the store knows under which settings they are made. It
 * opens for a while at a time. Any loop may call it; {@code route} is the policy of the request's
 * route, and {@code now} the store's time.
 */
public interface ClaimGate {
  /** For exchanges that no later start will follow. */
  ClaimGate OPEN =
      new ClaimGate() {
        @Override
        public boolean isOpen(Policy route, Identity identity, long now) {
          return true;
        }

        @Override
        public void open(Policy route, Identity identity, long now, Consumer<Boolean> then) {
          then.accept(true);
        }

        @Override
        public void onClaimed(Policy route, Identity identity, long now) {}
      };

  boolean isOpen(Policy route, Identity identity, long now);

  /** Reports once, on any thread, whether it opened. */
  void open(Policy route, Identity identity, long now, Consumer<Boolean> then);

  /** Keeps a gate that is in use from closing. */
  void onClaimed(Policy route, Identity identity, long now);
}
