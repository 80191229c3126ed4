package io.oncegate.store.redis.topology;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a server says about itself, through INFO and, where it is allowed, CONFIG GET. */
public record ServerInfo(Map<String, String> values) {
  private static final Pattern ONLINE_REPLICA =
      Pattern.compile("ip=([^,]*),port=(\\d+),state=online(?:,offset=(\\d+),lag=(\\d+))?");

  /** A replica to which the primary streams. {@code offset} is what it last acknowledged. */
  record OnlineReplica(String address, long offset, long lagSeconds) {}

  static ServerInfo read(RedisCommands<byte[], byte[]> redis) {
    return parse(redis.info());
  }

  public static ServerInfo parse(String info) {
    Map<String, String> values = new HashMap<>();
    info.lines()
        .map(line -> line.split(":", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> values.put(parts[0], parts[1]));
    return new ServerInfo(values);
  }

  ServerInfo withConfig(RedisCommands<byte[], byte[]> redis) {
    Map<String, String> all = new HashMap<>(values);
    try {
      all.putAll(redis.configGet("appendfsync", "no-appendfsync-on-rewrite"));
    } catch (RedisCommandExecutionException hidden) {
      // Many hosts hide CONFIG. The settings then count as unknown.
    }
    return new ServerInfo(all);
  }

  /** Empty if the server does not tell. */
  public String get(String name) {
    return values.getOrDefault(name, "");
  }

  /** Zero if the server does not tell. */
  long number(String name) {
    return get(name).matches("\\d{1,18}") ? Long.parseLong(get(name)) : 0;
  }

  /** Tells one server process from every other, also behind one name. */
  public String runId() {
    return get("run_id");
  }

  public boolean keepsFile() {
    return get("aof_enabled").equals("1");
  }

  public String product() {
    return values.containsKey("valkey_version")
        ? "Valkey " + get("valkey_version")
        : "Redis " + get("redis_version");
  }

  boolean isAtLeast(int major, int minor) {
    Matcher version = Pattern.compile("(\\d+)\\.(\\d+)").matcher(get("redis_version"));
    return version.lookingAt()
        && Integer.parseInt(version.group(1)) * 1000 + Integer.parseInt(version.group(2))
            >= major * 1000 + minor;
  }

  public boolean hasWaitAof() {
    return isAtLeast(7, 2);
  }

  /** Whether a reply to a write is sent only after the write is on disk. */
  public boolean syncsEveryWrite() {
    return keepsFile()
        && get("appendfsync").equals("always")
        && get("no-appendfsync-on-rewrite").equals("no");
  }

  /** A server that does not tell its policy may evict too. */
  boolean evicts() {
    return !get("maxmemory_policy").equals("noeviction");
  }

  List<OnlineReplica> onlineReplicas() {
    return values.entrySet().stream()
        .filter(line -> line.getKey().startsWith("slave"))
        .map(line -> ONLINE_REPLICA.matcher(line.getValue()))
        .filter(Matcher::lookingAt)
        .map(
            line ->
                new OnlineReplica(
                    line.group(1) + ":" + line.group(2),
                    line.group(3) == null ? Long.MAX_VALUE : Long.parseLong(line.group(3)),
                    line.group(4) == null ? 0 : Long.parseLong(line.group(4))))
        .toList();
  }
}
