package io.oncegate.operator;

import static java.util.Objects.requireNonNull;

import io.oncegate.core.background.SideWrites;
import io.oncegate.core.decision.OperatorAction;
import io.oncegate.core.decision.OperatorDecider;
import io.oncegate.core.decision.OperatorDecider.Allowed;
import io.oncegate.core.decision.OperatorDecider.Denied;
import io.oncegate.core.decision.OperatorDecider.Ruling;
import io.oncegate.core.policy.Subscription;
import io.oncegate.core.record.Attribution;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Verdict;
import io.oncegate.core.record.VerdictType;
import io.oncegate.core.record.WriteContext;
import io.oncegate.operator.RecordSnapshot.Loaded;
import io.oncegate.operator.RecordSnapshot.Undecoded;
import io.oncegate.operator.VerdictResult.Effect;
import io.oncegate.operator.VerdictResult.Subject;
import io.oncegate.store.StoreReply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives verdicts on named records: reads each, asks the rules, and writes what they allow. */
public final class VerdictWriter {
  /** Only lookups keep a revision while they write, and each writes twice. */
  private static final int MAX_ROUNDS = 8;

  /**
   * A single verdict's end.
   *
   * @param written null unless it is done
   */
  public record SingleResult(VerdictResult result, @Nullable Loaded written) {}

  private final BlockingStore store;
  private final RecordReader reader;
  private final DamagedRecords damaged;
  private final VerdictLog log;
  private final Function<String, List<Subscription>> subscriptions;

  VerdictWriter(
      BlockingStore store,
      RecordReader reader,
      DamagedRecords damaged,
      VerdictLog log,
      Function<String, List<Subscription>> subscriptions) {
    this.subscriptions = subscriptions;
    this.store = store;
    this.reader = reader;
    this.damaged = damaged;
    this.log = log;
  }

  /** Do not pass the result on before {@link VerdictResult#waitMillis}. */
  public SingleResult apply(VerdictOrder order, Operator by) {
    List<Loaded> written = new ArrayList<>();
    VerdictResult result = new VerdictRun(by, false, written::add).of(List.of(order)).get(0);
    if (result.effect() == Effect.REFUSED) {
      log.add(result, by);
    }
    return new SingleResult(result, written.isEmpty() ? null : written.get(0));
  }

  /**
   * A result for each order, in their order, and likewise not to be passed on at once. A failure of
   * the store is a result too: throwing would hide the changes that came before it.
   */
  public List<VerdictResult> applyAll(List<VerdictOrder> orders, Operator by, boolean dryRun) {
    return new VerdictRun(by, dryRun, written -> {}).of(orders);
  }

  /** Who gave the verdict that stands on a record, as a sentence. */
  static String whose(Verdict verdict) {
    String batch = verdict.by().batch();
    return "It was %s by %s at %s%s."
        .formatted(
            VerdictResult.pastTense(verdict.type()),
            verdict.by().actor(),
            Instant.ofEpochMilli(verdict.at()),
            batch == null ? "" : ", in the batch " + batch);
  }

  private static String whatChanged(Loaded seen) {
    Verdict standing = seen.record().verdict();
    return "The record has changed since that revision. "
        + (standing == null ? "It is " + seen.state().kind().inWords() + "." : whose(standing))
        + " Look at it again.";
  }

  /** An order, and what has become of it. */
  private static final class PendingOrder {
    final VerdictOrder order;
    Subject subject;
    @Nullable VerdictResult result;

    PendingOrder(VerdictOrder order) {
      this.order = order;
      this.subject = Subject.of(order.id());
    }

    VerdictType type() {
      return order.action().type();
    }

    void leave(Effect effect, String why) {
      result = VerdictResult.unchanged(type(), effect, subject, why);
    }
  }

  private record PlannedWrite(PendingOrder job, RecordSnapshot seen, Allowed allowed) {}

  /** One call's orders. It reads and writes a group at a time, so callers' claims pass between. */
  private final class VerdictRun {
    private final Operator by;
    private final boolean dryRun;
    private final Consumer<Loaded> onWritten;
    private final Map<RecordId, PendingOrder> jobs = new HashMap<>();

    VerdictRun(Operator by, boolean dryRun, Consumer<Loaded> onWritten) {
      this.by = by;
      this.dryRun = dryRun;
      this.onWritten = onWritten;
    }

    List<VerdictResult> of(List<VerdictOrder> orders) {
      List<PendingOrder> all = orders.stream().map(PendingOrder::new).toList();
      Set<RecordId> disputed = new HashSet<>();
      for (PendingOrder job : all) {
        PendingOrder first = jobs.putIfAbsent(job.order.id(), job);
        if (first != null) {
          job.leave(Effect.REFUSED, "An earlier item names the same record.");
          if (!first.order.equals(job.order)) {
            disputed.add(job.order.id());
          }
        }
      }
      all.stream()
          .filter(job -> disputed.contains(job.order.id()))
          .forEach(job -> job.leave(Effect.REFUSED, "Two items disagree about this record."));
      for (int round = 0; round < MAX_ROUNDS; round++) {
        reader.readGroups(
            all.stream().filter(job -> job.result == null).map(job -> job.order.id()).toList(),
            this::settle);
      }
      all.stream()
          .filter(job -> job.result == null)
          .forEach(job -> job.leave(Effect.REFUSED, "The record keeps changing. Try again."));
      return all.stream().map(job -> requireNonNull(job.result)).toList();
    }

    private void settle(List<RecordReader.RecordRead> group) {
      List<PlannedWrite> plans = new ArrayList<>();
      for (RecordReader.RecordRead reading : group) {
        PendingOrder job = requireNonNull(jobs.get(reading.asked()));
        RecordSnapshot seen = reading.snapshot();
        if (seen == null) {
          job.leave(Effect.NO_RECORD, RecordReader.NO_RECORD);
          continue;
        }
        job.subject = Subject.of(seen);
        if (seen instanceof RecordSnapshot.Unanswered unanswered) {
          job.leave(Effect.FAILED, nothingChanged(unanswered.cause()));
          continue;
        }
        Ruling ruling = rule(job.order, seen);
        if (ruling instanceof Denied denied) {
          job.leave(Effect.REFUSED, denied.why());
        } else if (dryRun) {
          job.result =
              new VerdictResult(
                  job.type(), Effect.ALLOWED, job.subject, job.order.revision(), "", false);
        } else {
          plans.add(new PlannedWrite(job, seen, withSides((Allowed) ruling, seen)));
        }
      }
      Iterator<StoreReply> replies =
          store.writeAll(plans.stream().map(plan -> plan.allowed().write()).toList()).iterator();
      plans.forEach(plan -> conclude(plan, replies.next()));
    }

    private Ruling rule(VerdictOrder order, RecordSnapshot snapshot) {
      Attribution who = new Attribution(by.actor(), by.reason(), by.batch());
      OperatorAction action = order.action();
      if (snapshot instanceof Loaded seen) {
        Ruling ruling =
            OperatorDecider.decide(seen.record(), order.revision(), action, who, at(seen.now()));
        return ruling instanceof Denied && seen.revision() != order.revision()
            ? new Denied(whatChanged(seen))
            : ruling;
      }
      Undecoded unreadable = (Undecoded) snapshot;
      OperatorDecider.Damage damage = unreadable.damage();
      return damage == null
          ? new Denied(
              unreadable.cause()
                  + " It may be a live claim, so it cannot be settled until it can be read.")
          : OperatorDecider.decide(damage, order.revision(), action, who, at(unreadable.now()));
    }

    private Allowed withSides(Allowed allowed, RecordSnapshot seen) {
      ConditionalWrite write = allowed.write();
      SideWrites sides = new SideWrites(subscriptions.apply(write.record().recordKey().upstream()));
      WriteContext at =
          new WriteContext(requireNonNull(write.audit()).at(), write.record().revision());
      KeyRecord before = seen instanceof Loaded loaded ? loaded.record() : null;
      return new Allowed(
          sides.addTo(write, before, /* attended= */ false, at), allowed.mayBeCached());
    }

    private void conclude(PlannedWrite plan, StoreReply reply) {
      PendingOrder job = plan.job();
      Allowed allowed = plan.allowed();
      if (reply instanceof StoreReply.Written written) {
        Loaded now = new Loaded(allowed.write().record(), written.now());
        onWritten.accept(now);
        job.result =
            new VerdictResult(
                job.type(), Effect.DONE, job.subject, now.revision(), "", allowed.mayBeCached());
      } else if (reply instanceof StoreReply.Failed failed && !failed.mayHaveLanded()) {
        job.leave(Effect.FAILED, nothingChanged(failed.cause()));
      } else if (reply instanceof StoreReply.Failed failed) {
        String why =
            "The store did not confirm the change (%s), which may have been made. Look at the record again."
                .formatted(failed.cause());
        job.result =
            new VerdictResult(
                job.type(), Effect.UNCONFIRMED, job.subject, 0, why, allowed.mayBeCached());
      } else {
        // Another write came first. The next round decides on the operator's revision again, which
        // a lookup has left valid, and an attempt or another verdict has not.
        return;
      }
      VerdictResult result = requireNonNull(job.result);
      log.add(result, by);
      if (result.effect() != Effect.FAILED
          && plan.seen() instanceof Undecoded unreadable
          && unreadable.damage() != null) {
        damaged.forget(unreadable.damage());
      }
    }
  }

  static String nothingChanged(String cause) {
    return "The store failed (" + cause + ") and nothing changed. Try again.";
  }

  private static WriteContext at(long now) {
    return WriteContext.at(now, ThreadLocalRandom.current());
  }
}
