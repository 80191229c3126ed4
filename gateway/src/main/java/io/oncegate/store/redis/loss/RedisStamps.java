package io.oncegate.store.redis.loss;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.oncegate.store.redis.client.Failures;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.NewerCommand;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.client.RedisUrl;
import io.oncegate.store.redis.loss.Survey.Reading;
import io.oncegate.store.redis.topology.Primary;
import io.oncegate.store.redis.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stamps in Redis, over the connections on which the primaries were inspected. It blocks. */
final class RedisStamps implements StampAccess {
  private static final String UNCHECKED = "Cannot check whether Redis has lost records: ";

  /** The gap that the next probe closes, by finding the slot's new owner. */
  static final String SLOT_MOVED = UNCHECKED + "a slot has moved to another server";

  private static final int SCAN_PAGE_KEYS = 1_000;
  private static final int MAX_SCAN_PAGES = 1_000;

  private final RedisOptions options;
  private final Supplier<Topology> topologies;
  private final String writer;

  /** By part, the server that last had the replicas to confirm a claim. */
  private final Map<Integer, RedisUrl.Address> confirming = new HashMap<>();

  RedisStamps(RedisOptions options, Supplier<Topology> topologies, String writer) {
    this.options = options;
    this.topologies = topologies;
    this.writer = writer;
  }

  @Override
  public CompletableFuture<Survey> survey() {
    Topology topology = topologies.get();
    Pipeline pipeline = new Pipeline(topology, Lua.SURVEY);
    List<Supplier<List<Object>>> replies =
        IntStream.range(0, options.parts()).mapToObj(part -> pipeline.send(part, writer)).toList();
    List<Reading> readings = new ArrayList<>();
    String gap = null;
    for (int part = 0; part < options.parts(); part++) {
      try {
        readings.add(reading(part, replies.get(part).get(), topology));
      } catch (RedisException e) {
        String cause = Failures.describe(e);
        String code = Failures.code(cause);
        // A claim checks its own part's stamp, so a damaged one need not stop the other parts.
        boolean skipped =
            Set.of("ASK", "TRYAGAIN").contains(code)
                || (code.equals("BADSTAMP") && options.cluster());
        if (code.equals("MOVED") && options.cluster()) {
          gap = gap == null ? SLOT_MOVED : gap;
        } else if (!skipped) {
          gap = UNCHECKED + cause;
        }
      }
    }
    boolean holdsKeys = true;
    if (gap == null && readings.stream().allMatch(read -> read.stamp() == null)) {
      // After the stamps: keys that were counted before a FLUSHALL would pass for inherited ones.
      try {
        holdsKeys = pipeline.primaries.stream().anyMatch(this::mayHoldKeys);
      } catch (RedisException e) {
        gap = UNCHECKED + Failures.describe(e);
      }
    }
    String obstacle = topology.isReady() ? null : String.join(". ", topology.problems());
    return completedFuture(new Survey(options.parts(), readings, gap, obstacle, holdsKeys));
  }

  /** INFO omits an empty database, and some hosts omit the whole section. */
  private boolean mayHoldKeys(Primary primary) {
    RedisCommands<byte[], byte[]> redis = requireNonNull(primary.connection()).sync();
    String keyspace = redis.info("keyspace");
    return (keyspace.contains("db" + options.url().database() + ":")
            || !keyspace.contains("# Keyspace"))
        && mayHoldOwnKeys(redis);
  }

  /**
   * Another application's keys must not make an emptied store look like one of an earlier release.
   * Nor must an audit log or a queue, which outlive their records.
   */
  private static boolean mayHoldOwnKeys(RedisCommands<byte[], byte[]> redis) {
    ScanCursor cursor = ScanCursor.INITIAL;
    try {
      for (int pages = 0; pages < MAX_SCAN_PAGES && !cursor.isFinished(); pages++) {
        KeyScanCursor<byte[]> page =
            redis.scan(cursor, ScanArgs.Builder.matches("og:*").limit(SCAN_PAGE_KEYS));
        if (!page.getKeys().stream().allMatch(Keys::isBesideRecords)) {
          return true;
        }
        cursor = page;
      }
      return !cursor.isFinished();
    } catch (RedisCommandExecutionException denied) {
      return true;
    }
  }

  private Reading reading(int part, List<Object> reply, Topology topology) {
    String text = new String((byte[]) reply.get(0), UTF_8);
    Optional<Stamp> stamp = Stamp.parse(text);
    if (!text.isEmpty() && stamp.isEmpty()) {
      throw new RedisException(
          "this version of Oncegate cannot read the key "
              + new String(Keys.stamp(part), UTF_8)
              + ". Upgrade this instance, or delete the key if it is damaged");
    }

    return new Reading(
        part,
        stamp.orElse(null),
        (Long) reply.get(1),
        (Long) reply.get(2),
        isDoubtful(part, owner(topology, part)));
  }

  /** A server that syncs every write cannot rightly be behind what it has confirmed itself. */
  private boolean isDoubtful(int part, Primary owner) {
    if (!owner.replicas().areTooFew()) {
      confirming.put(part, owner.address());
      return false;
    }
    boolean failsOver = options.cluster() || options.url().group() != null;
    return failsOver
        && !(owner.address().equals(confirming.get(part))
            && requireNonNull(owner.info()).syncsEveryWrite());
  }

  @Override
  public CompletableFuture<Boolean> write(List<Restamp> changes, boolean acknowledged) {
    Pipeline pipeline = new Pipeline(topologies.get(), Lua.STAMP);
    List<Supplier<List<Object>>> replies =
        changes.stream()
            .map(
                change ->
                    pipeline.send(change.part(), text(change.expected()), change.next().text()))
            .toList();
    try {
      return completedFuture(
          replies.stream().map(Supplier::get).toList().stream().allMatch(List.of(1L)::equals)
              && (!acknowledged || pipeline.primaries.stream().allMatch(this::acknowledges)));
    } catch (RedisException e) {
      // The survey that follows shows what was written, or what stands in the way.
      return completedFuture(false);
    }
  }

  private boolean acknowledges(Primary primary) {
    var redis = requireNonNull(primary.connection()).sync();
    if (primary.needsWaitAof(options.acks())) {
      ByteArrayCodec codec = ByteArrayCodec.INSTANCE;
      List<Object> synced =
          redis.dispatch(
              NewerCommand.WAITAOF,
              new ArrayOutput<>(codec),
              new CommandArgs<>(codec).add(1).add(0).add(options.waitMillis()));
      if (!synced.get(0).equals(1L)) {
        return false;
      }
    }
    int wanted = primary.replicas().wanted();
    return wanted == 0
        || redis.waitForReplication(wanted, options.waitMillis()) >= primary.replicas().least();
  }

  private static String text(@Nullable Stamp stamp) {
    return stamp == null ? "" : stamp.text();
  }

  private static Primary owner(Topology topology, int part) {
    Primary owner = topology.owners().get(part);
    if (owner == null) {
      throw new RedisException(topology.problem());
    }
    if (owner.connection() == null || owner.status() == Primary.Status.UNFIT) {
      throw new RedisException(owner.problem());
    }
    return owner;
  }

  /** Runs one script on many parts, without waiting in between and under one deadline. */
  private static final class Pipeline {
    final Set<Primary> primaries = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Topology topology;
    private final Lua script;
    private final long startNanos = System.nanoTime();

    Pipeline(Topology topology, Lua script) {
      this.topology = topology;
      this.script = script;
    }

    /** The supplier waits for the reply, or throws a RedisException. */
    Supplier<List<Object>> send(int part, String... arguments) {
      try {
        Primary owner = owner(topology, part);
        StatefulRedisConnection<byte[], byte[]> connection = requireNonNull(owner.connection());
        RedisAsyncCommands<byte[], byte[]> redis = connection.async();
        if (primaries.add(owner)) {
          // Without keys, so that no slot that is being moved keeps the script from being loaded.
          var unused = redis.eval(script.source().array(), ScriptOutputType.MULTI);
        }
        RedisFuture<List<Object>> reply =
            redis.evalsha(
                script.digest().toUtf8(),
                ScriptOutputType.MULTI,
                new byte[][] {Keys.stamp(part), Keys.marks(part)},
                Stream.of(arguments).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new));
        long deadlineNanos = startNanos + connection.getTimeout().toNanos();
        // A timeout of zero would mean for ever.
        return () ->
            LettuceFutures.awaitOrCancel(
                reply, Math.max(1, deadlineNanos - System.nanoTime()), TimeUnit.NANOSECONDS);
      } catch (RedisException e) {
        return () -> {
          throw e;
        };
      }
    }
  }
}
