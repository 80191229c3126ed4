package io.oncegate.store.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisClient;
import io.netty.channel.EventLoop;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Store;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.redis.client.Connector;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.RedisClock;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.client.RedisUrl.Address;
import io.oncegate.store.redis.client.ScriptQuery;
import io.oncegate.store.redis.loss.Clearance;
import io.oncegate.store.redis.loss.LossMonitor;
import io.oncegate.store.redis.topology.Primary;
import io.oncegate.store.redis.topology.Topology;
import io.oncegate.store.redis.topology.TopologyMonitor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One event loop's view of Redis: routes each operation to its shard, and keeps its deadline. */
public final class RedisStore implements Store {
  public static final int MAX_OPERATIONS = 32_768;

  /** The pause before an operation follows a Cluster's slot that is moving. */
  private static final long REROUTE_MILLIS = 25;

  final EventLoop loop;
  final RedisOptions options;
  final TopologyMonitor monitor;
  final LossMonitor losses;

  private final RecordCodec codec;
  private final Connector connector;
  private final RedisClient client;

  private final Map<Address, Shard> shards = new HashMap<>();
  private final @Nullable Shard[] routes = new Shard[Keys.BUCKETS];
  private final RedisClock localClock = new RedisClock();
  private final CompletableFuture<Void> firstConnected = new CompletableFuture<>();

  /** In order of deadline, since all have the same timeout; so one timer serves them all. */
  private final Set<Operation> pending = new LinkedHashSet<>();

  /** The shards but those that only import a slot, whose trouble concerns that slot alone. */
  private List<Shard> owners = List.of();

  private boolean sweepDue;
  private boolean closed;
  private String unroutable = "Redis is not connected yet";
  private volatile boolean connected;
  private volatile boolean ready;

  RedisStore(
      EventLoop loop,
      RedisOptions options,
      RecordCodec codec,
      Connector connector,
      TopologyMonitor monitor,
      LossMonitor losses) {
    this.loop = loop;
    this.options = options;
    this.codec = codec;
    this.connector = connector;
    this.client = connector.clientOn(loop);
    this.monitor = monitor;
    this.losses = losses;
  }

  @Override
  public long now(RecordId id) {
    Shard shard = routes[Keys.bucket(id)];
    return (shard == null ? localClock : shard.clock()).nowMillis();
  }

  @Override
  public long timeoutMillis() {
    return options.timeoutMillis();
  }

  @Override
  public void read(RecordId id, Consumer<StoreReply> then) {
    peek(
        id,
        reply -> {
          if (reply instanceof StoreReply.Large) {
            fetch(id, then);
          } else {
            then.accept(reply);
          }
        });
  }

  @Override
  public void peek(RecordId id, Consumer<StoreReply> then) {
    start(operation(id, null, then));
  }

  @Override
  public void fetch(RecordId id, Consumer<StoreReply> then) {
    Operation operation = operation(id, null, then);
    operation.bulk = true;
    start(operation);
  }

  @Override
  public void readDurably(RecordId id, Consumer<StoreReply> then) {
    Operation operation = operation(id, null, then);
    operation.durable = true;
    start(operation);
  }

  @Override
  public void readKept(RecordId id, int generation, Consumer<KeptReply> then) {
    Operation operation =
        operationWithResult(
            id,
            result -> then.accept(keptReply(id, generation, result)),
            cause -> then.accept(new KeptReply.CallFailed(cause)));
    operation.readsKept = true;
    start(operation);
  }

  /** Any other result is the error for a key that is not a string. */
  private KeptReply keptReply(RecordId id, int generation, Object result) {
    if (result instanceof byte[] stored) {
      return KeptReply.decode(codec, id, generation, stored);
    }
    return ScriptCall.ABSENT.equals(result) ? new KeptReply.NotKept() : new KeptReply.Unopened();
  }

  @Override
  public long intactSince(RecordId id) {
    return losses.intactSince();
  }

  @Override
  public void write(ConditionalWrite write, Consumer<StoreReply> then) {
    if (!write.durable()) {
      start(operation(write.id(), write, then));
      return;
    }
    // What such a write finds may be an earlier try that no replica has, so it is read again. The
    // read's time runs from now on.
    AtomicReference<@Nullable Operation> reread = new AtomicReference<>();
    start(operation(write.id(), write, reply -> confirm(requireNonNull(reread.get()), reply)));
    Operation read = operation(write.id(), null, then);
    read.durable = true;
    read.mayHaveLanded = true;
    reread.set(read);
    watch(read);
  }

  private void confirm(Operation read, StoreReply reply) {
    if (reply instanceof StoreReply.Found || reply instanceof StoreReply.Large) {
      route(read);
    } else {
      read.report(reply);
    }
  }

  /** Writes the record, and leaves its index to the caller. */
  void writeAlone(ConditionalWrite write, boolean vouched, Consumer<StoreReply> then) {
    Operation operation = operation(write.id(), write, then);
    operation.alone = true;
    operation.vouched = vouched;
    start(operation);
  }

  /** Runs a step in this record's bucket. */
  void run(RecordId id, SplitStep step, Consumer<StoreReply> then) {
    query(
        id,
        step.query(),
        answer ->
            then.accept(
                answer.values().equals(List.of(ScriptCall.WRITTEN))
                    ? new StoreReply.Written(answer.now())
                    : new StoreReply.Found(null, answer.now())),
        cause -> then.accept(new StoreReply.Failed(cause, false)));
  }

  /** Runs a query on the server that has this bucket. */
  CompletableFuture<ScriptQuery.QueryReply> query(int bucket, ScriptQuery query) {
    CompletableFuture<ScriptQuery.QueryReply> answer = new CompletableFuture<>();
    query(
        Keys.firstId(bucket),
        query,
        answer::complete,
        cause -> answer.completeExceptionally(new StoreException(cause, null)));
    return answer;
  }

  private void query(
      RecordId id,
      ScriptQuery query,
      Consumer<ScriptQuery.QueryReply> then,
      Consumer<String> onFailure) {
    Operation operation =
        operationWithResult(id, result -> then.accept((ScriptQuery.QueryReply) result), onFailure);
    operation.alone = true;
    operation.query = query;
    operation.durable = query.durable();
    start(operation);
  }

  private Operation operationWithResult(
      RecordId id, Consumer<Object> then, Consumer<String> onFailure) {
    AtomicReference<@Nullable Object> result = new AtomicReference<>();
    Operation operation =
        operation(
            id,
            null,
            reply -> {
              if (reply instanceof StoreReply.Failed failed) {
                onFailure.accept(failed.cause());
              } else {
                then.accept(requireNonNull(result.get()));
              }
            });
    operation.result = result;
    return operation;
  }

  private Operation operation(
      RecordId id, @Nullable ConditionalWrite write, Consumer<StoreReply> then) {
    long deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis());
    return new Operation(id, write, codec, deadlineNanos, pending, then);
  }

  private void start(Operation operation) {
    if (pending.size() >= MAX_OPERATIONS) {
      loop.execute(() -> operation.fail("Too many calls are waiting for Redis"));
      return;
    }
    watch(operation);
    route(operation);
  }

  private void watch(Operation operation) {
    pending.add(operation);
    if (!sweepDue) {
      sweepIn(operation.deadlineNanos - System.nanoTime());
    }
  }

  /** Always to the slot's owner first: only it can tell that a key has left. */
  void route(Operation operation) {
    operation.asking = false;
    Shard shard = routes[Keys.bucket(operation.id)];
    if (shard == null) {
      loop.execute(() -> operation.fail(unroutable));
    } else if (!operation.isReported()) {
      (operation.bulk ? shard.bulk() : shard).submit(operation);
    }
  }

  void routeLater(Operation operation) {
    monitor.probeSoon();
    loop.schedule(() -> route(operation), REROUTE_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Follows an ASK. A server that owns no bucket yet is inspected first, like any other. */
  void ask(Operation operation, Address importer) {
    monitor.onAsked(importer);
    Shard shard = shards.get(importer);
    if (shard == null) {
      routeLater(operation);
    } else if (!operation.isReported()) {
      operation.asking = true;
      (operation.bulk ? shard.bulk() : shard).submit(operation);
    }
  }

  /** A script has turned the write away for want of clearance. */
  void onUncleared(Operation operation, Clearance clearance) {
    if (operation.alone) {
      operation.report(SplitWrite.UNCLEARED);
      return;
    }
    String refusal =
        losses.watch().onTurnedAway(clearance, requireNonNull(operation.write).isClaim());
    if (refusal == null) {
      routeLater(operation);
    } else {
      operation.fail(refusal);
    }
  }

  /** For claims that are about to be sent. */
  CallTerms claimTerms(int knownReplicas, int part) {
    return new CallTerms(
        mostReplicas(knownReplicas), losses.watch().clearance(part), losses.writer(), part);
  }

  /** A lost answer leaves its record open, but a lost reopen leaves its key free to be sent. */
  CallTerms promiseTerms(int knownReplicas, int part) {
    return CallTerms.forPromises(mostReplicas(knownReplicas), part);
  }

  private int mostReplicas(int known) {
    return options.acks().isAuto() ? known : CallTerms.ANY_REPLICAS;
  }

  private void sweepIn(long nanos) {
    sweepDue = true;
    loop.schedule(this::sweep, nanos, TimeUnit.NANOSECONDS);
  }

  private void sweep() {
    long now = System.nanoTime();
    while (!pending.isEmpty()) {
      Operation oldest = pending.iterator().next();
      if (oldest.deadlineNanos - now > 0) {
        sweepIn(oldest.deadlineNanos - now);
        return;
      }
      oldest.fail("Redis did not answer within " + timeoutMillis() + " ms");
    }
    sweepDue = false;
  }

  void onTopology(Topology topology) {
    if (closed) {
      return;
    }
    Map<Address, Shard> replaced = new HashMap<>(shards);
    for (Primary primary : topology.servers()) {
      Shard shard = replaced.remove(primary.address());
      if (shard == null) {
        shards.put(primary.address(), new Shard(this, primary, /* isBulk= */ false));
      } else {
        shard.onTopology(primary);
      }
    }
    shards.keySet().removeAll(replaced.keySet());
    for (int bucket = 0; bucket < Keys.BUCKETS; bucket++) {
      Primary owner = topology.owners().get(bucket);
      routes[bucket] = owner == null ? null : shards.get(owner.address());
    }
    owners = topology.primaries().stream().map(primary -> shards.get(primary.address())).toList();
    unroutable = topology.problem();
    ready = topology.isReady();
    replaced.forEach(
        (address, shard) -> shard.close("Redis at " + address + " is no longer a primary"));
    updateConnected();
  }

  /**
   * A connection that is connecting, or one that is closed already if the primary is not fit for
   * it.
   */
  RedisConnection connection(Primary primary, long silenceMillis, Runnable onChange) {
    if (!primary.takesConnections()) {
      RedisConnection refused =
          new RedisConnection(loop, primary.address(), timeoutMillis(), () -> {});
      refused.close(primary.problem());
      return refused;
    }
    RedisConnection connection =
        new RedisConnection(loop, primary.address(), silenceMillis, onChange);
    connection.connect(
        client,
        connector.server(primary.address()),
        requireNonNull(primary.info()).runId(),
        inspected -> {
          if (inspected) {
            losses.watch().onConnected();
          } else {
            monitor.onOtherServer();
          }
        });
    return connection;
  }

  void onConnectionChanged() {
    updateConnected();
    if (!connected || !losses.watch().admitsClaims()) {
      monitor.probeSoon();
    }
  }

  private void updateConnected() {
    connected = !owners.isEmpty() && owners.stream().allMatch(Shard::isConnected);
    if (connected) {
      firstConnected.complete(null);
    }
  }

  /** Any thread may ask. */
  boolean isConnected() {
    return connected;
  }

  /** Whether this loop has heard that new keys may be claimed. Any thread may ask. */
  boolean isReady() {
    return ready;
  }

  CompletableFuture<Void> firstConnected() {
    return firstConnected;
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    unroutable = "The store is closed";
    Arrays.fill(routes, null);
    shards.values().forEach(shard -> shard.close(unroutable));
  }
}
