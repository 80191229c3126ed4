package io.oncegate.store.redis.topology;

import io.oncegate.store.redis.client.RedisClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What only a series of inspections can tell about a primary. */
final class PrimaryHistory {
  /** Unasked, a replica acknowledges once a second. */
  private static final long SILENCE_SECONDS = 2;

  /** Longer than Sentinel takes from promoting a replica to naming it as the primary. */
  private static final long DEPARTURE_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** An offset that a replica has yet to acknowledge, and since when. */
  private record Owed(long offset, long sinceNanos) {}

  final RedisClock clock = new RedisClock();

  /** As last seen. Answers are still written while an inspection fails. */
  Replicas replicas = Replicas.NONE;

  private Map<String, Owed> owed = Map.of();
  private final Map<String, Long> missedSinceNanos = new HashMap<>();
  private boolean fileWasWhole;
  private String runId = "";

  /** The online replicas that have not kept up. Redis itself takes a minute to drop them. */
  List<String> silentReplicas(ServerInfo server, long nowNanos) {
    long written = server.number("master_repl_offset");
    Map<String, Owed> stillOwed = new HashMap<>();
    List<String> silent = new ArrayList<>();
    for (ServerInfo.OnlineReplica replica : server.onlineReplicas()) {
      Owed debt = owed.get(replica.address());
      if (debt == null || replica.offset() >= Math.min(debt.offset(), written)) {
        debt = new Owed(written, nowNanos);
      }
      stillOwed.put(replica.address(), debt);
      if (replica.lagSeconds() > SILENCE_SECONDS
          || nowNanos - debt.sinceNanos() > TimeUnit.SECONDS.toNanos(SILENCE_SECONDS)) {
        silent.add(replica.address());
      }
    }
    owed = stillOwed;
    return silent;
  }

  /**
   * How many replicas have only just left. One may have been promoted, and claims that the old
   * primary and its other replicas went on confirming would be lost. Call this before {@link
   * #silentReplicas}.
   */
  int departedReplicas(ServerInfo server, long nowNanos) {
    owed.keySet().stream()
        .filter(address -> !replicas.silent().contains(address))
        .forEach(address -> missedSinceNanos.put(address, nowNanos));
    server.onlineReplicas().forEach(replica -> missedSinceNanos.remove(replica.address()));
    missedSinceNanos.values().removeIf(since -> nowNanos - since > DEPARTURE_NANOS);
    return missedSinceNanos.size();
  }

  /**
   * Whether a restart would find the records in the append-only file. After CONFIG SET appendonly
   * yes, INFO reports the file at once, but it counts only when its first rewrite has ended.
   */
  boolean hasWholeFile(ServerInfo server) {
    boolean rewritten =
        server.number("aof_rewrite_in_progress") + server.number("aof_rewrite_scheduled") == 0
            && !server.get("aof_last_bgrewrite_status").equals("err");
    // A first look cannot tell that rewrite from a later one.
    boolean before = fileWasWhole && runId.equals(server.runId());
    runId = server.runId();
    fileWasWhole = server.keepsFile() && (before || rewritten);
    return fileWasWhole;
  }
}
