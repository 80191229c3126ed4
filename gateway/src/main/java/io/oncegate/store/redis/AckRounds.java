package io.oncegate.store.redis;

import io.oncegate.store.StoreReply;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.loss.Clearance;
import io.oncegate.store.redis.topology.Primary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Claims, completions, verdicts and durable reads under {@code store.acks}, on a connection of
 * their own because WAIT stalls it. A round is a batch of writes and then its waits; writes that
 * arrive meanwhile share the next round.
 */
final class AckRounds implements ScriptCall.ResultListener {
  private record Unconfirmed(Operation operation, StoreReply reply) {}

  private final RedisStore store;
  private final RedisOptions.Acks acks;
  private final long waitMillis;
  private final ScriptCall.ResultListener shard;
  private final Runnable onRoundEnded;
  private final Batches claims;
  private final Batches completions;
  private final Batches promises;
  private final Batches reads;
  private final List<Unconfirmed> unconfirmed = new ArrayList<>();
  private final List<Runnable> unconfirmedMarks = new ArrayList<>();
  private int waitsLeft;
  private @Nullable String failure;

  AckRounds(RedisStore store, ScriptCall.ResultListener shard, Runnable onRoundEnded) {
    this.store = store;
    this.acks = store.options.acks();
    this.waitMillis = store.options.waitMillis();
    this.shard = shard;
    this.onRoundEnded = onRoundEnded;
    this.claims = new Batches(Lua.CLAIM, store.options.cluster(), this);
    this.completions = new Batches(Lua.UPDATE, store.options.cluster(), this);
    this.promises = new Batches(Lua.UPDATE, store.options.cluster(), this);
    this.reads = new Batches(Lua.AWAITED_READ, store.options.cluster(), this);
  }

  void addClaim(Operation claim) {
    claims.add(claim);
  }

  /** It is written even when it cannot be acknowledged: an answer on one server beats none. */
  void addCompletion(Operation completion) {
    completion.awaitsAck = true;
    (completion.isPromise() ? promises : completions).add(completion);
  }

  /** For a query too, which must itself write something if it finds anything. */
  void addRead(Operation read) {
    reads.add(read);
  }

  void flush(RedisConnection connection, Primary primary) {
    String closedBecause = connection.closedBecause();
    if (closedBecause != null) {
      claims.failAll(closedBecause);
      completions.failAll(closedBecause);
      promises.failAll(closedBecause);
      reads.failAll(closedBecause);
      return;
    }
    if (primary.status() != Primary.Status.READY) {
      claims.failAll(primary.problem());
    }
    if (!primary.keepsWhatItWrites()) {
      reads.failAll(primary.problem());
    }
    if (connection.isOpen() && waitsLeft == 0) {
      startRound(connection, primary);
    }
  }

  private void startRound(RedisConnection connection, Primary primary) {
    List<RedisCall> calls = new ArrayList<>();
    completions.drainTo(calls, connection, primary.clock(), CallTerms::none);
    int online = primary.replicas().online();
    promises.drainTo(calls, connection, primary.clock(), part -> store.promiseTerms(online, part));
    reads.drainTo(calls, connection, primary.clock(), part -> store.promiseTerms(online, part));
    claims.drainTo(calls, connection, primary.clock(), part -> store.claimTerms(online, part));
    int scripts = calls.size();
    if (scripts == 0) {
      return;
    }
    if (primary.needsWaitAof(acks)) {
      calls.add(WaitCall.forFsync(connection, waitMillis, this::onWaited));
    }
    if (primary.replicas().wanted() > 0) {
      calls.add(WaitCall.forReplicas(connection, primary.replicas(), waitMillis, this::onWaited));
    }
    waitsLeft = calls.size() - scripts;
    failure = null;
    connection.send(calls);
  }

  @Override
  public void onResult(Operation operation, Object result, long now) {
    if (waitsLeft == 0
        || result instanceof String
        || ScriptCall.WOULD_WRITE.equals(result)
        || operation.mustFetch(result)) {
      shard.onResult(operation, result, now);
      return;
    }
    StoreReply reply = operation.interpret(result, now);
    // An owner that finds its own unacknowledged answer must go on trying. If a failover then loses
    // the answer, the owner is still there to write it to the new primary.
    if (reply instanceof StoreReply.Written
        || operation.durable
        || (operation.awaitsAck && mustBeDurable(operation, reply))) {
      unconfirmed.add(new Unconfirmed(operation, reply));
    } else {
      operation.report(reply);
    }
  }

  private static boolean mustBeDurable(Operation operation, StoreReply reply) {
    return reply instanceof StoreReply.Large
        || (reply instanceof StoreReply.Found found
            && found.stored() != null
            && (operation.isPromise() || found.stored().mustBeDurable()));
  }

  @Override
  public void onRejected(Operation operation, String error) {
    shard.onRejected(operation, error);
  }

  @Override
  public void onUncleared(Operation operation, Clearance clearance) {
    shard.onUncleared(operation, clearance);
  }

  @Override
  public void warn(String cause) {
    shard.warn(cause);
  }

  @Override
  public void onMarked(Clearance clearance, long mark) {
    if (waitsLeft == 0) {
      clearance.confirm(mark);
    } else {
      unconfirmedMarks.add(() -> clearance.confirm(mark));
    }
  }

  private void onWaited(Optional<String> shortfall) {
    shortfall.ifPresent(store.monitor::warnRarely);
    failure = shortfall.orElse(failure);
    if (--waitsLeft > 0) {
      return;
    }
    if (failure == null) {
      unconfirmedMarks.forEach(Runnable::run);
    }
    unconfirmedMarks.clear();
    for (Unconfirmed write : unconfirmed) {
      write
          .operation()
          .report(
              failure == null
                  ? write.reply()
                  : new StoreReply.Failed(failure, write.operation().mayHaveLanded));
    }
    unconfirmed.clear();
    onRoundEnded.run();
  }
}
