package io.oncegate.store.redis.topology;

import io.oncegate.store.redis.client.RedisClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What only a series of inspections can tell about a primary. */
final class PrimaryHistory {
  /** Unasked, a replica acknowledges once a second. */
  private static final long SILENCE_SECONDS = 2;

  /** An offset that a replica has yet to acknowledge, and since when. */
  private record Owed(long offset, long sinceNanos) {}

  final RedisClock clock = new RedisClock();

  /** As last seen. Answers are still written while an inspection fails. */
  Replicas replicas = Replicas.NONE;

  private Map<String, Owed> owed = Map.of();
  private @Nullable Boolean fileWasWhole;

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
   * Whether a restart would find the records in the append-only file. After CONFIG SET appendonly
   * yes, INFO reports the file at once, but it counts only when its first rewrite has ended.
   */
  boolean hasWholeFile(ServerInfo server) {
    boolean rewritten =
        server.number("aof_rewrite_in_progress") + server.number("aof_rewrite_scheduled") == 0
            && !server.get("aof_last_bgrewrite_status").equals("err");
    boolean before = fileWasWhole == null ? server.number("aof_base_size") > 0 : fileWasWhole;
    boolean whole = server.keepsFile() && (before || rewritten);
    fileWasWhole = whole;
    return whole;
  }
}
