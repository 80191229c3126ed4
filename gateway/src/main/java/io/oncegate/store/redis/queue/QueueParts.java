package io.oncegate.store.redis.queue;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.OpenIndex.DamagedKey;
import io.oncegate.store.StoreException;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.client.RedisUrl.Address;
import io.oncegate.store.redis.client.ScriptQuery;
import io.oncegate.store.redis.queue.Amendments.QueueChange;
import io.oncegate.store.redis.queue.QueueName.QueueKind;
import io.oncegate.store.redis.topology.Primary;
import io.oncegate.store.redis.topology.Topology;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The parts of all queues, reached over one event loop's connections. Any thread may call it.
 *
 * <p>A take first asks each server, with one read, which of its parts have entries that are due.
 * Only those are then written to, so an idle poll costs one round trip.
 */
public final class QueueParts {
  private static final Logger LOG = LoggerFactory.getLogger(QueueParts.class);

  /** Redis serves nobody else during a script. A larger share takes several. */
  private static final int MAX_LEASES_PER_CALL = 256;

  /** Runs a query on the server that has a bucket. It is called on the loop, and answers later. */
  public interface QueryRunner {
    CompletableFuture<ScriptQuery.QueryReply> run(int bucket, ScriptQuery query);
  }

  /** An entry that was taken at the store's time {@code at}, with its event or nothing. */
  record LeasedEntry(int part, Bytes entry, Bytes event, long at) {}

  /** What tally.lua says of a queue. */
  record QueueTally(long count, long oldestAgeMillis, long overdueMillis) {
    QueueTally plus(QueueTally other) {
      return new QueueTally(
          count + other.count,
          Math.max(oldestAgeMillis, other.oldestAgeMillis),
          Math.max(overdueMillis, other.overdueMillis));
    }
  }

  private final RedisOptions options;
  private final Supplier<Topology> topologies;
  private final Executor loop;
  private final QueryRunner redis;
  private final Amendments amendments;
  private final Map<QueueKind, Set<String>> damaged = new ConcurrentHashMap<>();

  /** Whether part 0 has shown other parts' entries, as after the data was moved into a Cluster. */
  private volatile boolean hasStrays;

  public QueueParts(
      RedisOptions options, Supplier<Topology> topologies, Executor loop, QueryRunner redis) {
    this.options = options;
    this.topologies = topologies;
    this.loop = loop;
    this.redis = redis;
    this.amendments = new Amendments(loop, redis);
  }

  /** Fails only if no server, or no part that has entries, can be reached. */
  CompletableFuture<List<LeasedEntry>> take(QueueName queue, int limit, long leaseMillis) {
    // A server that is silent must leave the others time for a lease and its WAIT.
    long lookMillis = options.timeoutMillis() / 2;
    long startNanos = System.nanoTime();
    return onLoop(
            () ->
                gatherAny(
                    onEveryServer(Lua.DUE, queue.toBytes(), number(DuePart.TIMES)).stream()
                        .map(answer -> answer.thenApply(DuePart::parse))
                        .toList(),
                    lookMillis))
        .thenCompose(
            due ->
                onLoop(
                    () ->
                        gatherAny(
                            lease(queue, DuePart.share(due, limit), leaseMillis),
                            millisLeft(startNanos))));
  }

  private long millisLeft(long startNanos) {
    return options.timeoutMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }

  private List<CompletableFuture<List<LeasedEntry>>> lease(
      QueueName queue, Map<Integer, Integer> shares, long leaseMillis) {
    boolean isOutbox = queue.kind() == QueueKind.OUTBOX;
    List<CompletableFuture<List<LeasedEntry>>> calls = new ArrayList<>();
    shares.forEach(
        (part, share) -> {
          List<Bytes> keys = isOutbox ? queue.keys(part) : List.of(queue.dueKey(part));
          for (int left = share; left > 0; left -= MAX_LEASES_PER_CALL) {
            List<Bytes> arguments =
                List.of(number(Math.min(left, MAX_LEASES_PER_CALL)), number(leaseMillis));
            // The lease follows the event's write in the log, so whoever has the one has the other.
            ScriptQuery query =
                new ScriptQuery(Lua.LEASE, keys, arguments, /* durable= */ isOutbox);
            calls.add(redis.run(part, query).thenApply(answer -> leased(part, answer)));
          }
        });
    return calls;
  }

  private static List<LeasedEntry> leased(int part, ScriptQuery.QueryReply answer) {
    List<LeasedEntry> entries = new ArrayList<>();
    for (int at = 0; at < answer.values().size(); at += 2) {
      entries.add(new LeasedEntry(part, answer.bytes(at), answer.bytes(at + 1), answer.now()));
    }
    return entries;
  }

  /** Call this for each entry that is given out, so that a change to it finds it again. */
  void noteOrigin(LeasedEntry taken, RecordId id) {
    if (taken.part() != partOf(id)) {
      hasStrays = true;
    }
  }

  CompletableFuture<Void> amend(QueueName queue, RecordId id, QueueChange change) {
    int part = partOf(id);
    boolean mayBeStray = hasStrays && part != 0 && !change.change().equals(QueueChange.WAKE);
    return onLoop(
        () ->
            mayBeStray
                ? CompletableFuture.allOf(
                    amendments.add(queue, part, change), amendments.add(queue, 0, change))
                : amendments.add(queue, part, change));
  }

  /** By upstream or receiver. It fails if a server is out of reach, rather than count too few. */
  <T> CompletableFuture<Map<String, T>> count(QueueKind kind, Function<QueueTally, T> counts) {
    return onLoop(
        () -> {
          Topology topology = topologies.get();
          if (!topology.problem().isEmpty()) {
            return failedFuture(new StoreException(topology.problem(), null));
          }
          List<CompletableFuture<ScriptQuery.QueryReply>> answers =
              onEveryServer(Lua.TALLY, Bytes.utf8(kind.due), Bytes.utf8(kind.second));
          return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
              .thenApply(
                  done -> {
                    Map<String, T> result = new HashMap<>();
                    sum(kind, answers.stream().map(CompletableFuture::join).toList())
                        .forEach((owner, tally) -> result.put(owner, counts.apply(tally)));
                    return Map.copyOf(result);
                  });
        });
  }

  private Map<String, QueueTally> sum(QueueKind kind, List<ScriptQuery.QueryReply> answers) {
    Map<String, QueueTally> totals = new HashMap<>();
    Set<String> wrongType = new TreeSet<>();
    for (ScriptQuery.QueryReply answer : answers) {
      for (int at = 0; at < answer.values().size(); at += 4) {
        String name = answer.bytes(at).toUtf8();
        QueueTally share =
            new QueueTally(answer.number(at + 1), answer.number(at + 2), answer.number(at + 3));
        if (share.count() < 0) {
          wrongType.add("The key " + name + " in Redis has the wrong type.");
        } else {
          totals.merge(name, share, QueueTally::plus);
        }
      }
    }
    List<DamagedKey> known = damage();
    damaged.put(kind, wrongType);
    damage().stream().filter(key -> !known.contains(key)).forEach(key -> LOG.error(key.cause()));
    return totals;
  }

  /** The keys that had the wrong type when their queues were last counted. */
  public List<DamagedKey> damage() {
    return damaged.values().stream()
        .flatMap(Set::stream)
        .distinct()
        .map(cause -> new DamagedKey(cause, null))
        .toList();
  }

  /** The script's first argument is the server's parts. */
  private List<CompletableFuture<ScriptQuery.QueryReply>> onEveryServer(
      Lua script, Bytes... arguments) {
    Topology topology = topologies.get();
    Map<Address, ByteArrayOutputStream> partsByServer = new HashMap<>();
    for (int part = 0; part < options.parts(); part++) {
      Primary owner = topology.owners().get(part);
      if (owner != null) {
        partsByServer
            .computeIfAbsent(owner.address(), address -> new ByteArrayOutputStream())
            .write(part);
      }
    }
    if (partsByServer.isEmpty()) {
      return List.of(failedFuture(new StoreException(topology.problem(), null)));
    }
    return partsByServer.values().stream()
        .map(ByteArrayOutputStream::toByteArray)
        .map(
            parts -> {
              List<Bytes> all =
                  Stream.concat(Stream.of(Bytes.wrap(parts)), Stream.of(arguments)).toList();
              return redis.run(
                  Byte.toUnsignedInt(parts[0]),
                  new ScriptQuery(script, List.of(), all, /* durable= */ false));
            })
        .toList();
  }

  /** What the calls have given within the time. It fails if there are some and none has worked. */
  private static <T> CompletableFuture<List<T>> gatherAny(
      List<CompletableFuture<List<T>>> calls, long millis) {
    CompletableFuture<Void> all =
        CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
    return all.copy()
        .completeOnTimeout(null, millis, TimeUnit.MILLISECONDS)
        .handle((done, failure) -> failure)
        .thenCompose(
            failure -> {
              List<List<T>> given =
                  calls.stream()
                      .filter(call -> call.isDone() && !call.isCompletedExceptionally())
                      .map(CompletableFuture::join)
                      .toList();
              if (given.isEmpty() && !calls.isEmpty()) {
                String cause = "Redis did not answer within " + millis + " ms";
                return failedFuture(failure == null ? new StoreException(cause, null) : failure);
              }
              return CompletableFuture.completedFuture(
                  given.stream().flatMap(List::stream).toList());
            });
  }

  private <T> CompletableFuture<T> onLoop(Supplier<CompletableFuture<T>> task) {
    try {
      return CompletableFuture.supplyAsync(task, loop).thenCompose(result -> result);
    } catch (RejectedExecutionException e) {
      return failedFuture(new StoreException("The store is closed", e));
    }
  }

  private int partOf(RecordId id) {
    return options.cluster() ? Keys.bucket(id) : 0;
  }

  private static Bytes number(long value) {
    return Bytes.utf8(Long.toString(value));
  }
}
