package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.OldRecord.OldState;
import io.oncegate.loadtest.chaos.fleet.GatewayGroup;
import io.oncegate.loadtest.chaos.provider.ProviderAccount;
import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.provider.RequestFault;
import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import io.oncegate.loadtest.chaos.workload.Round;
import io.oncegate.loadtest.support.EnumNames;
import io.oncegate.loadtest.support.Sleep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The driver of a rollout: fills the store, then replaces the gateways one at a time under load.
 */
final class FleetRollout {
  /** Enough for each provider to leave several records in each state. */
  static final int MIN_ACTIONS = 600;

  /** The old gateways get this part of the actions to themselves. */
  private static final int OLD_SHARE_DIVISOR = 3;

  /** Of so many actions of one provider, one is released and two are left unknown. */
  private static final int CYCLE = 18;

  private static final long TRICKLE_MILLIS = 50;
  private static final int TRICKLE_STEPS = 200;

  private final GatewayGroup gateways;
  private final ProviderAccount account;
  private final TrialJobs jobs;
  private final ProgressLog progress;
  private final List<OldRecord> oldRecords = new ArrayList<>();
  private final Set<PlannedAction> leftAlone = new HashSet<>();

  FleetRollout(
      GatewayGroup gateways, ProviderAccount account, TrialJobs jobs, ProgressLog progress) {
    this.gateways = gateways;
    this.account = account;
    this.jobs = jobs;
    this.progress = progress;
  }

  /** Returns when every gateway is replaced or the jobs are stuck. */
  void run(long seed, List<PlannedAction> actions) {
    int delivered = actions.size() / OLD_SHARE_DIVISOR;
    fillTheStore(actions.subList(0, delivered));
    int count = gateways.ports().size();
    for (int i = 0; i < count && !jobs.isStuck(); i++) {
      delivered += (actions.size() - delivered) / (count - i);
      List<PlannedAction> load = new ArrayList<>(actions.subList(0, delivered));
      load.removeIf(leftAlone::contains);
      Collections.shuffle(load, new Random(seed + i));
      replaceUnderLoad(i, load);
      if (i + 1 < count && !jobs.isStuck()) {
        jobs.deliver("those jobs again, on a mixed fleet", load);
      }
    }
  }

  /** The old records whose retries were not treated as their state demands. */
  Set<String> disobeyed() {
    return oldRecords.stream()
        .filter(old -> !old.wasObeyed(account.ledger(), jobs.answers, jobs.isHeld(old.action())))
        .map(old -> old.action().reference())
        .collect(Collectors.toSet());
  }

  List<TrialResult.OldRecordCount> counts() {
    List<TrialResult.OldRecordCount> counts = new ArrayList<>();
    for (OldState state : OldState.values()) {
      for (ProviderKind provider : ProviderKind.values()) {
        List<PlannedAction> alike = actions(state, provider);
        counts.add(
            new TrialResult.OldRecordCount(
                EnumNames.snakeCase(state),
                EnumNames.snakeCase(provider),
                alike.size(),
                (int) alike.stream().filter(leftAlone::contains).count()));
      }
    }
    return counts;
  }

  private void fillTheStore(List<PlannedAction> actions) {
    Set<PlannedAction> toRelease = new HashSet<>();
    Set<PlannedAction> failing = new HashSet<>();
    for (ProviderKind provider : ProviderKind.values()) {
      List<PlannedAction> own = actions.stream().filter(a -> a.provider() == provider).toList();
      for (int i = 0; i < own.size(); i += CYCLE / 3) {
        // The provider acts on the second of each three, and never sees the others.
        boolean acts = i % CYCLE == CYCLE / 3;
        account.fix(
            own.get(i).reference(), acts ? RequestFault.ANSWER_LOST : RequestFault.REQUEST_LOST);
        failing.add(own.get(i));
        if (i % CYCLE == 0) {
          toRelease.add(own.get(i));
        }
      }
    }
    Round round = jobs.round(actions, action -> false);
    round.giveUpOnUnknown(failing);
    jobs.finish("the first jobs, on the old gateways", round);
    gateways.awaitNothingInFlight(jobs.account);

    Map<String, JsonNode> unknown = gateways.list("unknown", jobs.account);
    for (PlannedAction action : actions) {
      // Another fault would leave a later record, and no verdict on this one.
      account.fix(action.reference(), null);
      note(action, unknown.get(action.reference()), toRelease.contains(action));
    }
    leaveHalfAlone();
    progress.say("the store holds %,d old records".formatted(oldRecords.size()));
  }

  private void note(PlannedAction action, @Nullable JsonNode listed, boolean release) {
    List<AnswerLog.TimedReply> replies = jobs.answers.of(action.reference());
    OldState state;
    if (listed != null && release) {
      gateways.release(listed);
      state = OldState.RELEASED;
    } else if (listed != null) {
      state = OldState.UNKNOWN;
    } else if (replies.stream().anyMatch(each -> each.reply().isRecorded())) {
      state = OldState.COMPLETED;
    } else {
      return;
    }
    int calls = account.ledger().calls(action.reference()).size();
    oldRecords.add(new OldRecord(action, state, calls, replies.size()));
  }

  /** A retry may rewrite a record, and the new gateways must also meet some as they were left. */
  private void leaveHalfAlone() {
    for (OldState state : OldState.values()) {
      for (ProviderKind provider : ProviderKind.values()) {
        List<PlannedAction> alike = actions(state, provider);
        leftAlone.addAll(alike.subList(alike.size() / 2, alike.size()));
      }
    }
  }

  private List<PlannedAction> actions(OldState state, ProviderKind provider) {
    return oldRecords.stream()
        .filter(old -> old.state() == state && old.action().provider() == provider)
        .map(OldRecord::action)
        .toList();
  }

  /**
   * The gateway is stopped with traffic in full flow. Jobs then trickle in, so that half of them
   * are left when its successor is up. Each is delivered twice at once, to race the two versions.
   */
  private void replaceUnderLoad(int gateway, List<PlannedAction> load) {
    Round round = jobs.round(load, action -> true);
    int quarter = load.size() / 4;
    round.release(quarter);
    round.awaitEnded(0, quarter, quarter / 2);
    progress.say("replacing gateway-" + gateway + "; " + round.progress());
    CompletableFuture<Void> replacing =
        CompletableFuture.runAsync(
            () -> gateways.replace(gateway), task -> new Thread(task).start());
    for (int step = 1; step <= TRICKLE_STEPS && !replacing.isDone(); step++) {
      round.release(quarter + quarter * step / TRICKLE_STEPS);
      Sleep.millis(TRICKLE_MILLIS);
    }
    replacing.join();
    // Until the callers trust the successor, a small load would all go to the other gateway.
    Sleep.millis(Timings.AVOID_MILLIS);
    jobs.finish("gateway-" + gateway + " is replaced; " + round.progress(), round);
  }
}
