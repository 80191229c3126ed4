package io.oncegate.operator;

import io.netty.channel.EventLoop;
import io.oncegate.core.decision.OperatorDecider;
import io.oncegate.core.decision.OperatorDecider.Allowed;
import io.oncegate.core.decision.OperatorDecider.Denied;
import io.oncegate.core.decision.OperatorDecider.Ruling;
import io.oncegate.core.decision.Recovery;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.WriteContext;
import io.oncegate.operator.RecordSnapshot.Loaded;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.Backend;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.StoreReply;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What an operator can see and do. Every method waits for the store, so none may be called on an
 * event loop, and each may throw {@link StoreUnavailableException}.
 */
public final class OperatorService {
  /** A filter that few records match ends its page after this long, with a place to go on from. */
  private static final long MAX_PAGE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Written without a queue, so that no line is dropped; see logback.xml. */
  private static final Logger AUDIT = LoggerFactory.getLogger("audit");

  /** Who acts, from which address, and why. */
  public record Operator(String actor, String address, String reason) {}

  /** How an action ended. */
  public enum Effect {
    RESOLVED,
    RELEASED,
    WOULD_RELEASE,
    /** The rules forbid it, and nothing changed. */
    REFUSED,
    /** The store failed, and nothing changed. */
    FAILED,
    /** The store's reply was lost, so the change may have been made. */
    UNCONFIRMED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * An action's effect on one record.
   *
   * @param snapshot the record as it was written or, if it was not, as it was read
   * @param detail why the action was not carried out, or empty
   */
  public record ActionResult(Effect effect, RecordSnapshot snapshot, String detail) {}

  private record Plan(Loaded seen, ConditionalWrite write) {}

  private final BlockingStore store;
  private final TelemetryListener telemetry;

  /** {@code loop} is any that the backend was opened with. */
  public OperatorService(Backend backend, EventLoop loop, TelemetryListener telemetry) {
    this.store = new BlockingStore(backend, loop);
    this.telemetry = telemetry;
  }

  public Optional<Loaded> show(RecordId id) {
    StoreReply.Found found = store.read(id);
    return found.stored() instanceof KeyRecord record
        ? Optional.of(new Loaded(record, found.now()))
        : Optional.empty();
  }

  /** Hands over one page, oldest first, and returns where the next begins; null after the last. */
  public OpenIndex.@Nullable OpenEntry list(
      RecordFilter filter,
      OpenIndex.@Nullable OpenEntry after,
      int limit,
      Consumer<RecordSnapshot> page) {
    long started = System.nanoTime();
    OpenScan scan = new OpenScan(store, filter, after);
    int wanted = limit;
    while (wanted > 0 && scan.hasMore()) {
      List<RecordSnapshot> matches = scan.next(wanted);
      matches.forEach(page);
      wanted -= matches.size();
      if (System.nanoTime() - started > MAX_PAGE_NANOS) {
        break;
      }
    }
    return scan.rest();
  }

  /** The action happened: every retry gets this answer. Empty if there is no such record. */
  public Optional<ActionResult> resolve(RecordId id, long revision, Response answer, Operator by) {
    return show(id)
        .map(
            seen -> {
              Ruling ruling =
                  OperatorDecider.resolve(
                      seen.record(), revision, answer, by.actor(), by.reason(), writeContext(seen));
              return carryOut(seen, ruling, Effect.RESOLVED, by);
            });
  }

  /** The action did not happen: the next retry is sent. Empty if there is no such record. */
  public Optional<ActionResult> release(RecordId id, long revision, Operator by) {
    return show(id)
        .map(seen -> carryOut(seen, ruleOnRelease(seen, revision, by), Effect.RELEASED, by));
  }

  /**
   * Releases each matching record that the rules allow. A batch is handed over before the next is
   * touched, so a consumer that throws stops the run.
   */
  public void releaseAll(
      RecordFilter filter, Operator by, boolean dryRun, Consumer<List<ActionResult>> batches) {
    OpenScan scan = new OpenScan(store, filter, null);
    while (scan.hasMore()) {
      batches.accept(releaseBatch(scan.next(OpenScan.MAX_BATCH), by, dryRun));
    }
  }

  private List<ActionResult> releaseBatch(List<RecordSnapshot> batch, Operator by, boolean dryRun) {
    List<ActionResult> results = new ArrayList<>();
    List<Plan> plans = new ArrayList<>();
    for (RecordSnapshot snapshot : batch) {
      if (snapshot instanceof RecordSnapshot.Unreadable unreadable) {
        results.add(new ActionResult(Effect.FAILED, unreadable, unreadable.cause()));
      } else if (snapshot instanceof Loaded seen) {
        Ruling ruling = ruleOnRelease(seen, seen.record().revision(), by);
        if (ruling instanceof Denied denied) {
          results.add(new ActionResult(Effect.REFUSED, seen, denied.why()));
        } else if (dryRun) {
          results.add(new ActionResult(Effect.WOULD_RELEASE, seen, ""));
        } else {
          plans.add(new Plan(seen, ((Allowed) ruling).write()));
        }
      }
    }
    results.addAll(write(plans, Effect.RELEASED, by));
    return results;
  }

  private ActionResult carryOut(Loaded seen, Ruling ruling, Effect intended, Operator by) {
    if (ruling instanceof Denied denied) {
      audit(seen, intended, Effect.REFUSED, by);
      return new ActionResult(Effect.REFUSED, seen, denied.why());
    }
    return write(List.of(new Plan(seen, ((Allowed) ruling).write())), intended, by).get(0);
  }

  private List<ActionResult> write(List<Plan> plans, Effect intended, Operator by) {
    Iterator<StoreReply> replies =
        store.writeAll(plans.stream().map(Plan::write).toList()).iterator();
    List<ActionResult> results = new ArrayList<>();
    for (Plan plan : plans) {
      ActionResult result = resultOf(plan, replies.next(), intended);
      audit(plan.seen(), intended, result.effect(), by);
      if (result.effect() == intended) {
        telemetry.onRecovery(
            plan.seen().record().recordKey().upstream(),
            intended == Effect.RESOLVED ? Recovery.OPERATOR_RESOLVE : Recovery.OPERATOR_RELEASE);
      }
      results.add(result);
    }
    return results;
  }

  private static ActionResult resultOf(Plan plan, StoreReply reply, Effect intended) {
    if (reply instanceof StoreReply.Written written) {
      return new ActionResult(intended, new Loaded(plan.write().record(), written.now()), "");
    }
    if (reply instanceof StoreReply.Failed failed) {
      return failed.mayHaveLanded()
          ? new ActionResult(
              Effect.UNCONFIRMED,
              plan.seen(),
              "The store did not confirm the change ("
                  + failed.cause()
                  + "), which may have been made. Look at the record again.")
          : new ActionResult(
              Effect.FAILED,
              plan.seen(),
              "The store failed (" + failed.cause() + ") and nothing changed. Try again.");
    }
    // A retry or another operator wrote first. What this operator saw no longer holds, so unlike
    // an exchange this service must not decide again by itself.
    return new ActionResult(
        Effect.REFUSED, plan.seen(), "The record changed meanwhile. Look at it again.");
  }

  private static Ruling ruleOnRelease(Loaded seen, long revision, Operator by) {
    return OperatorDecider.release(
        seen.record(), revision, by.actor(), by.reason(), writeContext(seen));
  }

  private static WriteContext writeContext(Loaded seen) {
    return WriteContext.at(seen.now(), ThreadLocalRandom.current());
  }

  private static void audit(Loaded seen, Effect intended, Effect effect, Operator by) {
    RecordKey recordKey = seen.record().recordKey();
    AUDIT
        .atInfo()
        .addKeyValue("action", intended == Effect.RESOLVED ? "resolve" : "release")
        .addKeyValue("result", effect.label())
        .addKeyValue("upstream", recordKey.upstream())
        .addKeyValue("key", recordKey.key())
        .addKeyValue("record", recordKey.id())
        .addKeyValue("actor", by.actor())
        .addKeyValue("from", by.address())
        .addKeyValue("reason", by.reason())
        .log();
  }
}
