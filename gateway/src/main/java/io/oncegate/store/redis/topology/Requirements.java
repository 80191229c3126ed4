package io.oncegate.store.redis.topology;

import io.oncegate.store.redis.client.RedisOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the promise and the settings require of a Redis server. */
public record Requirements(RedisOptions options, boolean allowLoss) {
  /** Under appendfsync everysec a claim may wait for the batch before it, then for its own. */
  private static final long MIN_EVERYSEC_TIMEOUT_MILLIS = 3_000;

  /** Whether a failover may promote a replica of a primary that has none online. */
  enum Standby {
    NONE,
    EXPECTED,
    /** The Cluster would not say. */
    UNKNOWN
  }

  /** What someone must change before the gateway may use this server, or null. */
  @Nullable String objection(ServerInfo server) {
    if (server.get("redis_mode").equals("sentinel")
        || server.get("server_mode").equals("sentinel")) {
      return "is a Sentinel; use a redis-sentinel:// URL";
    }
    if (!server.isAtLeast(7, 0)) {
      return "is " + server.product() + ", and 7.0 or later is needed";
    }
    if (server.get("cluster_enabled").equals("1") && !options.cluster()) {
      return "is part of a Cluster; set `store.cluster: true`";
    }
    if (server.evicts() && !options.allowEviction()) {
      return "has maxmemory-policy "
          + policy(server)
          + ", so it may evict a record and let a request be sent twice. Set maxmemory-policy"
          + " noeviction, or accept the risk with `store.allow_eviction: true`";
    }
    return options.acks().fsync() ? fsyncObjection(server) : null;
  }

  private static String policy(ServerInfo server) {
    return server.get("maxmemory_policy").isEmpty() ? "hidden" : server.get("maxmemory_policy");
  }

  private @Nullable String fsyncObjection(ServerInfo server) {
    if (server.syncsEveryWrite()) {
      return null;
    }
    String cannot = "cannot honour `store.acks.fsync: true`: ";
    if (server.get("aof_enabled").equals("0")) {
      return cannot + "it has appendonly off. " + cure(server);
    }
    if (!server.hasWaitAof()) {
      return cannot
          + "before 7.2 that needs appendfsync always, no-appendfsync-on-rewrite no, and the right"
          + " to confirm both with CONFIG GET";
    }
    if (server.get("appendfsync").equals("no")) {
      return cannot + "set appendfsync always";
    }
    if (server.get("appendfsync").equals("everysec")
        && options.timeoutMillis() < MIN_EVERYSEC_TIMEOUT_MILLIS) {
      return cannot + "set appendfsync always, or give everysec a `store.timeout` of 3s or more";
    }
    return null;
  }

  /** How many replicas a write to this server waits for. */
  Replicas replicas(ServerInfo server, List<String> silent, int departed, Standby standby) {
    int online = server.onlineReplicas().size();
    RedisOptions.Acks acks = options.acks();
    if (!acks.isAuto()) {
      return new Replicas(online, silent, acks.replicas(), acks.replicas());
    }
    int acknowledging = online - silent.size();
    if (allowLoss) {
      return new Replicas(online, silent, 0, acknowledging);
    }
    boolean needsOne = online > 0 || standby != Standby.NONE || !waitsForDisk(server);
    int needed = Math.max(needsOne ? 1 : 0, acknowledging + departed);
    return new Replicas(online, silent, needed, needed);
  }

  private boolean waitsForDisk(ServerInfo server) {
    return options.acks().fsync() || server.syncsEveryWrite();
  }

  /**
   * Why a restart of this server would lose claims, with the cure; or null. A replica that is still
   * syncing makes it only short of replicas.
   */
  @Nullable String fragility(ServerInfo server) {
    boolean hasReplica = server.number("connected_slaves") > 0;
    if (allowLoss || waitsForDisk(server) || (hasReplica && options.acks().replicas() != 0)) {
      return null;
    }
    return "can lose records, and their requests would then be sent twice: it "
        + diskFault(server)
        + (hasReplica
            ? ", and `store.acks.replicas: 0` keeps claims from waiting for its replicas. "
            : ", and no replica is connected. ")
        + cure(server)
        + ". Or leave out `store.redis` to use the embedded store. For a trial, or a service that"
        + " is durable in its own way, set `store.allow_loss: true` or pass --allow-loss";
  }

  private static String diskFault(ServerInfo server) {
    if (!server.keepsFile()) {
      return server.get("aof_enabled").isEmpty()
          ? "does not say whether it keeps an append-only file"
          : "has appendonly off";
    }
    return switch (server.get("appendfsync")) {
      case "" ->
          "does not tell how often it syncs its append-only file (allow CONFIG GET, or from"
              + " Redis 7.2 set `store.acks.fsync: true`)";
      case "always" -> "has no-appendfsync-on-rewrite yes";
      default -> "has appendfsync " + server.get("appendfsync");
    };
  }

  /** Redis starts empty if it is restarted with appendonly yes beside only a snapshot. */
  private static String cure(ServerInfo server) {
    return "To keep what it holds, run `redis-cli CONFIG SET appendonly yes appendfsync always"
        + (server.get("no-appendfsync-on-rewrite").equals("yes")
            ? " no-appendfsync-on-rewrite no"
            : "")
        + "` before any restart of Redis, and only then put the same in its configuration file";
  }

  /** Why claims cannot be acknowledged for the moment, or null. */
  @Nullable String shortage(Replicas replicas, Standby standby, boolean hasWholeFile) {
    if (!replicas.areTooFew()) {
      return replicas.least() > 0 || hasWholeFile || allowLoss
          ? null
          : "is still writing its append-only file, which may be its first";
    }
    if (!options.acks().isAuto()) {
      return "has %d of the %d replicas that `store.acks.replicas` asks for"
          .formatted(replicas.acknowledging(), replicas.least());
    }
    if (replicas.acknowledging() > 0) {
      return "has just lost a replica. Unless that was promoted, claims go on without it in a few"
          + " seconds, and a failover to it would then lose them";
    }
    return standby == Standby.UNKNOWN
        ? "has no replica online, and does not let this user run CLUSTER NODES to see whether it"
            + " should have one. Add +cluster|nodes"
        : "has no replica that acknowledges claims, so a failover could lose them. A second"
            + " replica would have kept the service up";
  }

  /** The ways in which this server may lose records although the gateway accepts it. */
  public List<String> warnings(ServerInfo server, Replicas replicas) {
    List<String> warnings = new ArrayList<>();
    if (!server.keepsFile() && replicas.wanted() == 0) {
      warnings.add(
          diskFault(server)
              + ", which `store.allow_loss` accepts: after a restart of Redis, requests can be"
              + " sent again");
    }
    if (options.acks().isAuto()) {
      for (String address : replicas.silent()) {
        warnings.add(
            "has a silent replica at "
                + address
                + ". Claims no longer wait for it, so a failover to it would lose them");
      }
    } else if (replicas.wanted() < replicas.online()) {
      warnings.add(
          "has more replicas than `store.acks.replicas: %d` waits for, so a failover can lose claims"
              .formatted(replicas.wanted()));
    }
    if (server.evicts()) {
      warnings.add(
          "may evict records (maxmemory-policy "
              + policy(server)
              + "), and their requests can then be sent again");
    }
    return warnings;
  }
}
