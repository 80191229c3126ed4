package io.oncegate.loadtest.chaos.workload;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.RedisClusterURIUtil;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.support.Sleep;
import java.net.URI;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.json.JsonMapper;

/**
 * The usual lock recipe, as a control: take a lock that expires, look for a saved answer, call,
 * save the answer. It cannot tell an owner that died before the call from one that died after it.
 */
final class LockRecipe implements Function<JobMessage, CallerReply> {
  /** Longer than a call may take, as the recipe advises. */
  private static final long LOCK_MILLIS = Timings.CALLER_TIMEOUT_MILLIS + 500;

  private static final long REDIS_TIMEOUT_MILLIS = 700;

  private final RedisClusterCommands<String, String> redis;
  private final Function<JobMessage, CallerReply> call;

  LockRecipe(StoreTopology topology, String url, Function<JobMessage, CallerReply> call) {
    this.redis = connectPatiently(topology, url);
    this.call = call;
  }

  @Override
  public CallerReply apply(JobMessage message) {
    String key = message.account() + ":" + message.action().reference();
    try {
      if (redis.set("lock:" + key, "held", SetArgs.Builder.nx().px(LOCK_MILLIS)) == null) {
        return CallerReply.none("locked");
      }
      String saved = redis.get("answer:" + key);
      CallerReply reply =
          saved == null
              ? call.apply(message)
              : JsonMapper.shared().readValue(saved, CallerReply.class);
      if (reply.isFinal()) {
        redis.set("answer:" + key, JsonMapper.shared().writeValueAsString(reply));
        redis.del("lock:" + key);
      }
      return reply;
    } catch (RedisException e) {
      return CallerReply.none(e.toString());
    }
  }

  /** A caller may be restarted while Redis is down. */
  private static RedisClusterCommands<String, String> connectPatiently(
      StoreTopology topology, String url) {
    Supplier<RedisClusterCommands<String, String>> connect =
        topology == StoreTopology.CLUSTER ? cluster(url) : single(url);
    for (int seconds = 0; ; seconds++) {
      try {
        return connect.get();
      } catch (RedisException e) {
        if (seconds == Timings.STALL_SECONDS) {
          throw e;
        }
        Sleep.millis(1000);
      }
    }
  }

  private static Supplier<RedisClusterCommands<String, String>> single(String url) {
    RedisClient client = RedisClient.create(RedisURI.create(url));
    return () -> impatient(client.connect()).sync();
  }

  private static Supplier<RedisClusterCommands<String, String>> cluster(String url) {
    RedisClusterClient client =
        RedisClusterClient.create(RedisClusterURIUtil.toRedisURIs(URI.create(url)));
    client.setOptions(
        ClusterClientOptions.builder()
            .topologyRefreshOptions(
                ClusterTopologyRefreshOptions.builder()
                    .enablePeriodicRefresh(Duration.ofSeconds(1))
                    .build())
            .build());
    return () -> impatient(client.connect()).sync();
  }

  private static <C extends StatefulConnection<String, String>> C impatient(C connection) {
    connection.setTimeout(Duration.ofMillis(REDIS_TIMEOUT_MILLIS));
    return connection;
  }
}
