package io.oncegate.store.redis;

import static java.util.Objects.requireNonNull;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.store.StoreReply;
import io.oncegate.store.redis.client.Failures;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.RedisClock;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.loss.Clearance;
import io.oncegate.store.redis.topology.Primary;
import io.oncegate.store.redis.topology.ServerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One loop's traffic to one primary. What a tick gathers leaves together, with one flush. */
final class Shard implements ScriptCall.ResultListener {
  /**
   * A bulk connection outwaits this many timeouts, so that a large write over a slow link lands
   * once instead of starting again for ever.
   */
  private static final int BULK_PATIENCE = 8;

  private static final String MOVING =
      "The record's slot is being moved to another Redis server. Try again when the move has ended";

  private final RedisStore store;
  private final boolean isBulk;
  private final Batches reads;
  private final Batches claims;
  private final Batches updates;
  private final Batches promises;
  private final Batches durableReads;
  private final Batches probes;
  private final @Nullable AckRounds ackRounds;
  private final Runnable flush = this::flush;
  private Primary primary;
  private RedisConnection connection;
  private RedisConnection ackConnection;
  private @Nullable Shard bulk;
  private boolean flushDue;

  Shard(RedisStore store, Primary primary, boolean isBulk) {
    RedisOptions options = store.options;
    this.store = store;
    this.isBulk = isBulk;
    this.primary = primary;
    this.reads = new Batches(Lua.READ, options.cluster(), this);
    this.claims = new Batches(Lua.CLAIM, options.cluster(), this);
    this.updates = new Batches(Lua.UPDATE, options.cluster(), this);
    this.promises = new Batches(Lua.UPDATE, options.cluster(), this);
    this.durableReads = new Batches(Lua.CHECKED_READ, options.cluster(), this);
    this.probes = new Batches(Lua.READ, options.cluster(), new Probe());
    this.ackRounds =
        options.acks().equals(RedisOptions.Acks.NONE)
            ? null
            : new AckRounds(store, this, this::flushSoon);
    this.connection = connect();
    this.ackConnection = ackRounds == null ? connection : connect();
  }

  /** The twin that carries large records on connections of its own, which open on first use. */
  Shard bulk() {
    if (bulk == null) {
      bulk = new Shard(store, primary, /* isBulk= */ true);
    }
    return bulk;
  }

  private RedisConnection connect() {
    long silenceMillis = store.timeoutMillis() * (isBulk ? BULK_PATIENCE : 1);
    RedisConnection fresh = store.connection(primary, silenceMillis, this::onConnectionChanged);
    if (isBulk) {
      fresh.whenIdle(this::flushSoon);
    }
    return fresh;
  }

  RedisClock clock() {
    return primary.clock();
  }

  boolean isConnected() {
    return connection.isOpen() && ackConnection.isOpen();
  }

  void onTopology(Primary inspected) {
    primary = inspected;
    if (inspected.status() == Primary.Status.REPLICA) {
      close(inspected.problem());
      return;
    }
    connection = renew(connection);
    ackConnection = ackRounds == null ? connection : renew(ackConnection);
    if (bulk != null) {
      bulk.onTopology(inspected);
    }
  }

  private RedisConnection renew(RedisConnection current) {
    ServerInfo inspected = primary.info();
    if (inspected != null && !current.isTo(inspected)) {
      current.close("Redis at " + primary.address() + " is another server than before");
    }
    if (current.closedBecause() != null) {
      return connect();
    }
    // An empty read keeps idle timeouts away, and finds a dead connection before a request does.
    if (current.isOpen() && current.isIdle()) {
      current.send(
          List.of(new ScriptCall(current, Lua.READ, List.of(), CallTerms.none(0), clock(), this)));
    }
    return current;
  }

  private void onConnectionChanged() {
    // It would be slow to notice for itself that the server has vanished.
    String closedBecause = connection.closedBecause();
    if (bulk != null && closedBecause != null) {
      bulk.close(closedBecause);
    }
    flushSoon();
    store.onConnectionChanged();
  }

  void submit(Operation operation) {
    ConditionalWrite write = operation.write;
    if (ackRounds != null && waitsForAcks() && operation.durable) {
      ackRounds.addRead(operation);
    } else if (write == null) {
      (operation.durable ? durableReads : reads).add(operation);
    } else if (ackRounds != null && waitsForAcks() && write.mustBeDurable() && !write.isClaim()) {
      ackRounds.addCompletion(operation);
    } else if (!write.isClaim()) {
      (operation.isPromise() ? promises : updates).add(operation);
    } else if (!waitsForAcks() && primary.status() == Primary.Status.READY) {
      claims.add(operation);
    } else {
      probes.add(operation);
    }
    flushSoon();
  }

  private boolean waitsForAcks() {
    return store.options.acks().fsync() || primary.replicas().wanted() > 0;
  }

  /** Claims that wait for nothing are turned away if any replica but a silent one is online. */
  private CallTerms claimTerms(int part) {
    return store.claimTerms(primary.replicas().silent().size(), part);
  }

  /** So are promises. */
  private CallTerms promiseTerms(int part) {
    return store.promiseTerms(primary.replicas().silent().size(), part);
  }

  private void flushSoon() {
    if (!flushDue) {
      flushDue = true;
      store.loop.execute(flush);
    }
  }

  /** While the connection is connecting, operations stay where they are. */
  private void flush() {
    flushDue = false;
    String closedBecause = connection.closedBecause();
    if (closedBecause != null) {
      List.of(updates, promises, claims, probes, reads, durableReads)
          .forEach(batches -> batches.failAll(closedBecause));
    } else if (isBulk && !(connection.isIdle() && ackConnection.isIdle())) {
      // What is under way may have timed out, and its retry must not pile up behind it.
      return;
    } else if (connection.isOpen()) {
      List<RedisCall> calls = new ArrayList<>(4);
      updates.drainTo(calls, connection, clock(), CallTerms::none);
      promises.drainTo(calls, connection, clock(), this::promiseTerms);
      claims.drainTo(calls, connection, clock(), this::claimTerms);
      probes.drainTo(calls, connection, clock(), CallTerms::none);
      reads.drainTo(calls, connection, clock(), CallTerms::none);
      durableReads.drainTo(calls, connection, clock(), this::promiseTerms);
      if (!calls.isEmpty()) {
        connection.send(calls);
      }
    }
    if (ackRounds != null) {
      ackRounds.flush(ackConnection, primary);
    }
  }

  @Override
  public void onResult(Operation operation, Object result, long now) {
    if (result instanceof String error && !Failures.isWrongType(error)) {
      operation.mayHaveLanded = false;
      onRejected(operation, error);
    } else if (ScriptCall.WOULD_WRITE.equals(result) || operation.mustFetch(result)) {
      operation.bulk = true;
      store.route(operation);
    } else if (operation.isPromise() && !primary.keepsWhatItWrites()) {
      // No wait has vouched for it, and neither does the disk. A repetition may have found it.
      operation.fail(primary.problem());
    } else {
      operation.report(operation.interpret(result, now));
    }
  }

  @Override
  public void onRejected(Operation operation, String error) {
    String cause = "Redis at " + primary.address() + " refused: " + error;
    switch (Failures.code(error)) {
      case "NOSCRIPT" -> store.route(operation);
      case "MOVED" -> store.routeLater(operation);
      case "ASK", "TRYAGAIN" -> onMoving(operation, error);
      case "BADSTAMP" -> {
        if (store.options.cluster()) {
          refuse(operation, cause);
        } else {
          // It is the only stamp, so no key can be claimed, and the status must say so.
          store.onUncleared(operation, store.losses.watch().clearance(0));
        }
      }
      case "READONLY", "MASTERDOWN" -> {
        // The name in the URL may lead to the new primary by now. Replies under way are read first.
        operation.fail(cause);
        RedisConnection demoted = connection;
        RedisConnection demotedAckConnection = ackConnection;
        store.loop.execute(
            () -> List.of(demoted, demotedAckConnection).forEach(old -> old.close(cause)));
      }
      case "OOM" ->
          refuse(operation, "Redis at " + primary.address() + " has reached its maxmemory");
      default -> refuse(operation, cause);
    }
  }

  /** TRYAGAIN is also joined.lua's word for a replica that has just joined. */
  private void onMoving(Operation operation, String error) {
    if (operation.alone && Failures.code(error).equals("ASK")) {
      store.ask(operation, Failures.askedAddress(error, primary.address()));
    } else if (error.contains("replica")) {
      store.routeLater(operation);
    } else if (operation.query != null) {
      // Its keys lie on two servers, and its caller has other parts to get on with.
      operation.fail(MOVING);
    } else if (operation.alone) {
      store.routeLater(operation);
    } else if (operation.write == null) {
      operation.alone = true;
      store.route(operation);
    } else if (operation.hasSideWrite()) {
      awaitEndOfMove(operation);
    } else {
      new SplitWrite(store, operation).start();
    }
  }

  /**
   * Split up, a write could land without its side writes, or they without it. Most moves end within
   * this wait. A retry looks like a claim until its record is found, and gets its replay at once.
   */
  private void awaitEndOfMove(Operation operation) {
    ConditionalWrite write = requireNonNull(operation.write);
    if (!write.isClaim()) {
      retryOrFail(operation);
      return;
    }
    store.peek(
        operation.id,
        seen -> {
          if (seen.showsRevision(write.expected())) {
            retryOrFail(operation);
          } else {
            operation.report(seen);
          }
        });
  }

  private void retryOrFail(Operation operation) {
    long leftMillis = TimeUnit.NANOSECONDS.toMillis(operation.deadlineNanos - System.nanoTime());
    if (leftMillis > store.timeoutMillis() / 2) {
      store.routeLater(operation);
    } else {
      operation.fail(MOVING);
    }
  }

  @Override
  public void onUncleared(Operation operation, Clearance clearance) {
    store.onUncleared(operation, clearance);
  }

  @Override
  public void warn(String cause) {
    store.monitor.warnRarely(cause);
  }

  private void refuse(Operation operation, String cause) {
    warn(cause);
    store.monitor.probeSoon();
    operation.fail(cause);
  }

  void close(String cause) {
    connection.close(cause);
    ackConnection.close(cause);
    if (bulk != null) {
      bulk.close(cause);
    }
  }

  /**
   * Reads before a claim that would have to wait or be refused. A retry looks like a claim until
   * its record is found, and must get its replay whatever the state of the replicas.
   */
  private final class Probe implements ScriptCall.ResultListener {
    @Override
    public void onResult(Operation claim, Object result, long now) {
      StoreReply reply = claim.interpret(result, now);
      if (!reply.showsRevision(requireNonNull(claim.write).expected())) {
        claim.report(reply);
      } else if (ackRounds == null || !waitsForAcks()) {
        submitOrRefuse(claim);
      } else {
        ackRounds.addClaim(claim);
        flushSoon();
      }
    }

    private void submitOrRefuse(Operation claim) {
      if (primary.status() == Primary.Status.READY) {
        submit(claim);
      } else {
        claim.fail(primary.problem());
      }
    }

    @Override
    public void onRejected(Operation claim, String error) {
      Shard.this.onRejected(claim, error);
    }

    @Override
    public void warn(String cause) {
      Shard.this.warn(cause);
    }

    @Override
    public void onUncleared(Operation claim, Clearance clearance) {
      Shard.this.onUncleared(claim, clearance);
    }
  }
}
