package io.oncegate.store.redis.loss;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads and writes the parts' stamps. Its futures never fail. */
public interface StampAccess {
  /** A compare-and-set of one part's stamp. */
  record Restamp(int part, @Nullable Stamp expected, Stamp next) {}

  CompletableFuture<Survey> survey();

  /**
   * Tries every change, and says whether all were made.
   *
   * @param acknowledged whether they count only once they would survive a failover
   */
  CompletableFuture<Boolean> write(List<Restamp> changes, boolean acknowledged);
}
