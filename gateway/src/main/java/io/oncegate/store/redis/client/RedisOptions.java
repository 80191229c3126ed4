package io.oncegate.store.redis.client;

import io.oncegate.config.yaml.ClientTls;

/**
 * Where Redis is, and what the gateway demands of it.
 *
 * @param allowEviction whether to start although Redis may evict records
 */
public record RedisOptions(
    RedisUrl url,
    boolean cluster,
    ClientTls tls,
    Acks acks,
    boolean allowEviction,
    long timeoutMillis) {
  /**
   * What a claim waits for before its request is sent: replicas, and the append-only file.
   *
   * @param replicas a number, or {@link #AUTO}
   */
  public record Acks(int replicas, boolean fsync) {
    public static final int AUTO = -1;
    public static final Acks NONE = new Acks(0, false);

    public boolean isAuto() {
      return replicas == AUTO;
    }
  }

  /** How many stamps the store has: one for each piece that it can lose without the rest. */
  public int parts() {
    return cluster ? Keys.BUCKETS : 1;
  }

  /**
   * The limit on one WAIT. It is half, because a write may have to sit out the round before its
   * own. Zero would mean for ever.
   */
  public long waitMillis() {
    return Math.max(1, timeoutMillis / 2);
  }
}
