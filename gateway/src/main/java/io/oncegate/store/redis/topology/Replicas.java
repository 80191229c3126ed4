package io.oncegate.store.redis.topology;

import java.util.List;

/**
 * A primary's replicas, and how many of them a write waits for.
 *
 * @param online how many the primary streams to, silent ones included
 * @param silent the addresses of those that have stopped acknowledging
 * @param least how many must acknowledge a write for it to count
 * @param wanted how many a write waits for, until its time is up
 */
public record Replicas(int online, List<String> silent, int least, int wanted) {
  static final Replicas NONE = new Replicas(0, List.of(), 0, 0);

  public int acknowledging() {
    return online - silent.size();
  }

  public boolean areTooFew() {
    return acknowledging() < least;
  }
}
