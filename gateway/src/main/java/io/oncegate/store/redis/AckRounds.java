package io.oncegate.store.redis;

import io.oncegate.config.StoreSettings;
import io.oncegate.store.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Claims under {@code store.acks}, on a link of their own because WAIT stalls it. A round is a
 * batch of claims and then its waits; claims that arrive meanwhile share the next round.
 */
final class AckRounds implements ScriptCall.Listener {
  private record Unconfirmed(Operation operation, long writtenAt) {}

  private final StoreSettings.Acks acks;
  private final long waitMillis;
  private final ScriptCall.Listener shard;
  private final Runnable onRoundEnded;
  private final Batches claims;
  private final List<Unconfirmed> unconfirmed = new ArrayList<>();
  private int waitsLeft;
  private @Nullable String failure;

  AckRounds(StoreSettings.Redis settings, ScriptCall.Listener shard, Runnable onRoundEnded) {
    this.acks = settings.acks();
    // Half, because a claim may have to sit out the round before its own. Zero would mean for ever.
    this.waitMillis = Math.max(1, settings.timeoutMillis() / 2);
    this.shard = shard;
    this.onRoundEnded = onRoundEnded;
    this.claims = new Batches(Lua.CLAIM, settings.cluster(), this);
  }

  void add(Operation claim) {
    claims.add(claim);
  }

  void flush(Link link, Primary primary) {
    String closedBecause = link.closedBecause();
    ServerFacts facts = primary.facts();
    if (closedBecause != null) {
      claims.failAll(closedBecause);
    } else if (primary.status() != Primary.Status.READY || facts == null) {
      claims.failAll(primary.problem());
    } else if (link.isOpen() && waitsLeft == 0) {
      startRound(link, primary.clock(), acks.fsync() && facts.hasWaitAof());
    }
  }

  private void startRound(Link link, RedisClock clock, boolean waitsForFsync) {
    List<Call> calls = new ArrayList<>();
    claims.drainTo(calls, link, clock);
    int scripts = calls.size();
    if (scripts == 0) {
      return;
    }
    // Without WAITAOF the server was admitted only because it syncs before every reply.
    if (waitsForFsync) {
      calls.add(WaitCall.forFsync(link, waitMillis, this::onWaited));
    }
    if (acks.replicas() > 0) {
      calls.add(WaitCall.forReplicas(link, acks.replicas(), waitMillis, this::onWaited));
    }
    waitsLeft = calls.size() - scripts;
    failure = null;
    link.send(calls);
  }

  @Override
  public void onResult(Operation operation, Object result, long now) {
    if (waitsLeft > 0 && ScriptCall.WRITTEN.equals(result)) {
      unconfirmed.add(new Unconfirmed(operation, now));
    } else {
      shard.onResult(operation, result, now);
    }
  }

  @Override
  public void onRejected(Operation operation, String error) {
    shard.onRejected(operation, error);
  }

  private void onWaited(Optional<String> shortfall) {
    failure = shortfall.orElse(failure);
    if (--waitsLeft > 0) {
      return;
    }
    for (Unconfirmed claim : unconfirmed) {
      if (failure == null) {
        claim.operation().report(new Reply.Written(claim.writtenAt()));
      } else {
        claim.operation().fail(failure);
      }
    }
    unconfirmed.clear();
    onRoundEnded.run();
  }
}
