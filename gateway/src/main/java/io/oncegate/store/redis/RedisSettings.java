package io.oncegate.store.redis;

import static io.oncegate.config.yaml.ValueType.SWITCH;

import io.netty.channel.EventLoopGroup;
import io.oncegate.config.yaml.ClientTls;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.PathReader;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.config.yaml.Values;
import io.oncegate.store.Backend;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreSettings;
import io.oncegate.store.StoreType;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.client.RedisUrl;
import io.oncegate.store.redis.topology.Requirements;
import java.util.List;

/** The Redis store's settings. */
public record RedisSettings(RedisOptions options, CommonSettings common) implements StoreSettings {
  private static final Section SETTINGS = new Section();
  private static final Setting<RedisUrl> URL =
      SETTINGS.add(
          "redis",
          ValueType.parsedBy(text -> RedisUrl.parse(text.strip())),
          "A redis://, rediss://, redis-sentinel:// or rediss-sentinel:// URL.");
  private static final Setting<Boolean> CLUSTER =
      SETTINGS.add(
          "cluster", SWITCH, false, "Whether redis names the seed hosts of a Redis Cluster.");
  private static final Section ACKS =
      SETTINGS.section("acks", "What a claim waits for before its request is sent.");
  private static final Setting<Integer> REPLICAS =
      ACKS.add(
          "replicas",
          ValueType.scalar(
              """
              {"type": ["integer", "string"], "minimum": 0, "maximum": 100,
               "pattern": "^(auto|[0-9]+)$"}""",
              RedisSettings::replicas),
          "This many replicas. The default, auto, is every replica that is online.");
  private static final Setting<Boolean> FSYNC =
      ACKS.add("fsync", SWITCH, false, "The append-only file. Needs Redis 7.2.");
  private static final Setting<Boolean> ALLOW_EVICTION =
      SETTINGS.add(
          "allow_eviction",
          SWITCH,
          false,
          "Starts although Redis may evict records, whose retries are then sent again.");
  private static final Setting<ConfigNode> TLS =
      SETTINGS.add("tls", ClientTls.TYPE, "TLS to Redis.");

  public static final StoreType TYPE = new StoreType("Redis", SETTINGS, URL, RedisSettings::read);

  private static RedisSettings read(ConfigNode store, PathReader paths, CommonSettings common)
      throws ConfigException {
    boolean cluster = CLUSTER.read(store);
    RedisUrl url = URL.read(store);
    checkTopology(URL.node(store), url, cluster);
    ConfigNode tls = TLS.read(store);
    if (!tls.entries().isEmpty() && !url.tls()) {
      throw tls.error("needs a rediss:// or rediss-sentinel:// URL in store.redis");
    }
    return new RedisSettings(
        new RedisOptions(
            url,
            cluster,
            ClientTls.read(tls, paths),
            new RedisOptions.Acks(
                REPLICAS.readOr(store, RedisOptions.Acks.AUTO), FSYNC.read(store)),
            ALLOW_EVICTION.read(store),
            common.timeoutMillis()),
        common);
  }

  private static int replicas(ConfigNode node) throws ConfigException {
    String text = node.text().strip();
    if (text.equals("auto")) {
      return RedisOptions.Acks.AUTO;
    }
    if (!text.matches("\\d+")) {
      throw node.error("expected auto, or a whole number from 0 to 100");
    }
    return Values.integer(node, 0, 100);
  }

  private static void checkTopology(ConfigNode address, RedisUrl url, boolean cluster)
      throws ConfigException {
    boolean sentinel = url.group() != null;
    if (cluster && sentinel) {
      throw address.error("names Sentinels, so store.cluster cannot be true");
    }
    if (cluster && url.database() != 0) {
      throw address.error("names a database, but Redis Cluster has only database 0");
    }
    if (!cluster && !sentinel && url.hosts().size() > 1) {
      throw address.error(
          "names several hosts; set store.cluster: true, or use redis-sentinel:// for Sentinels");
    }
  }

  Requirements requirements() {
    return new Requirements(options, common.allowLoss());
  }

  @Override
  public String describe() {
    return "Redis at " + options.url();
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public boolean holdsSameRecordsAs(StoreSettings other) {
    return other instanceof RedisSettings redis
        && options.url().leadsToSameData(redis.options.url());
  }

  @Override
  public List<String> guarantees() {
    return RedisDurability.guarantees(this);
  }

  @Override
  public List<String> durability(boolean live) throws StoreException {
    return live
        ? RedisDurability.inspect(this)
        : List.of("Not known: it depends on how Redis is set up. `check --live` asks it.");
  }

  @Override
  public Backend open(EventLoopGroup loops, RecordCodec codec) throws StoreException {
    return RedisBackend.open(this, loops, codec);
  }
}
