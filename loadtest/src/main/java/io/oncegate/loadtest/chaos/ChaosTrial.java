package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.fleet.GatewayGroup;
import io.oncegate.loadtest.chaos.provider.ProviderAccount;
import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.provider.ProviderServer;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import io.oncegate.loadtest.chaos.workload.QueuedJob;
import io.oncegate.loadtest.chaos.workload.Round;
import io.oncegate.loadtest.support.EnumNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of the workload with faults or a rollout, under one kind of protection, from the first
 * job to the result.
 */
final class ChaosTrial {
  private static final int ONE_DOUBLE_DELIVERY_IN = 100;
  private static final int EVIDENCE_PER_FINDING = 10;

  private final ChaosSettings settings;
  private final Protection protection;
  private final SystemUnderTest system;
  private final List<PlannedAction> actions;
  private final ProgressLog progress;
  private final ProviderAccount account;
  private final TrialJobs jobs;
  private final @Nullable BackgroundTrial background;
  private final List<TrialResult.Evidence> evidence = new ArrayList<>();
  private final Map<String, PlannedAction> byReference;
  private int heldThenFreed;

  ChaosTrial(
      ChaosSettings settings,
      Protection protection,
      SystemUnderTest system,
      ProviderServer providers,
      List<PlannedAction> actions,
      ProgressLog progress) {
    this.settings = settings;
    this.protection = protection;
    this.system = system;
    this.actions = actions;
    this.progress = progress;
    this.jobs = new TrialJobs(system.queue, "faults-" + EnumNames.snakeCase(protection), progress);
    this.account = providers.open(jobs.account, OptionalLong.of(settings.seed()));
    this.byReference =
        actions.stream().collect(Collectors.toMap(PlannedAction::reference, action -> action));
    this.background =
        system
            .receiver()
            .map(
                receiver ->
                    new BackgroundTrial(
                        settings, system.gateways(), receiver, account, jobs.account, progress))
            .orElse(null);
  }

  TrialResult run(ProviderLedger baseline) {
    return settings.rollsOut() ? rollOut(baseline) : injectFaults(baseline);
  }

  private TrialResult injectFaults(ProviderLedger baseline) {
    progress.say(protection.title() + ": the run with faults");
    Round round = jobs.round(actions, this::isDeliveredTwice);
    List<SystemFault.Planned> schedule =
        SystemFault.schedule(
            settings.seed(),
            settings.faults(),
            settings.topology(),
            settings.finishesInBackground());
    Supplier<List<FaultInjector.Injection>> underFaults =
        () -> FaultInjector.run(system, round, schedule, progress);
    List<FaultInjector.Injection> injections =
        background == null ? underFaults.get() : background.run(round, underFaults);
    jobs.noteEnds(round);
    // Gathered now, since the audit's retries change the records.
    gatherBackgroundEvidence();
    audit();
    if (background != null) {
      background.compareAgain();
      gatherBackgroundEvidence();
    }
    return result(round.jobs(), injections, List.of(), compare(baseline, Set.of()));
  }

  private TrialResult rollOut(ProviderLedger baseline) {
    FleetRollout rollout = new FleetRollout(system.gateways(), account, jobs, progress);
    rollout.run(settings.seed(), actions);
    audit();
    return result(List.of(), List.of(), rollout.counts(), compare(baseline, rollout.disobeyed()));
  }

  /**
   * Delivers every job once more, to gateways that remember nothing. A record that the store lost
   * then shows as a duplicate or as another answer. The controls skip this.
   */
  private void audit() {
    account.stopFaults();
    if (protection != Protection.GATEWAY || jobs.isStuck()) {
      return;
    }
    GatewayGroup gateways = system.gateways();
    List<PlannedAction> unsent = held().stream().filter(action -> !isDone(action)).toList();
    gateways.restartAll();
    jobs.deliver("every job again, on restarted gateways", actions);
    // A slow attempt of the audit's own looks held to its caller, and is then completed.
    gateways.awaitNothingInFlight(jobs.account);
    jobs.deliver("the held jobs again", held());
    gateways.checkForLoss();
    // An operator's release frees a job on purpose.
    heldThenFreed = settings.rollsOut() ? 0 : (int) unsent.stream().filter(this::isDone).count();
  }

  private Map<ChaosFinding, List<String>> compare(ProviderLedger baseline, Set<String> disobeyed) {
    Set<String> listed =
        protection == Protection.GATEWAY
            ? system.gateways().list("unknown", jobs.account).keySet()
            : Set.of();
    return new LedgerComparison(
            baseline, account.ledger(), jobs.answers, jobs.ends, listed, disobeyed)
        .findings();
  }

  private List<PlannedAction> held() {
    return actions.stream().filter(jobs::isHeld).toList();
  }

  private boolean isDone(PlannedAction action) {
    return !account.ledger().entries(action.reference()).isEmpty();
  }

  private boolean isDeliveredTwice(PlannedAction action) {
    return new SplittableRandom(action.body().hashCode()).nextInt(ONE_DOUBLE_DELIVERY_IN) == 0;
  }

  private TrialResult result(
      List<QueuedJob> faultedJobs,
      List<FaultInjector.Injection> injections,
      List<TrialResult.OldRecordCount> oldRecords,
      Map<ChaosFinding, List<String>> findings) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    findings.forEach(
        (finding, references) -> {
          counts.put(EnumNames.snakeCase(finding), references.size());
          if (finding.isViolation() && protection == Protection.GATEWAY) {
            gatherEvidence(finding, references);
          }
        });
    Map<String, Integer> requestFaults = tally(account.ledger().faults().stream());
    requestFaults.put(
        "delivered_twice", (int) faultedJobs.stream().filter(QueuedJob::isDeliveredTwice).count());
    int processFaults = (int) injections.stream().filter(s -> s.fault().affectsProcess()).count();
    BackgroundResult afterCallers = background == null ? null : background.result();
    return new TrialResult(
        EnumNames.snakeCase(protection),
        TrialResult.passes(protection, findings)
            && oldRecords.stream().allMatch(count -> count.records() > 0)
            && (afterCallers == null
                || !(afterCallers.hasViolation() || afterCallers.wasTooMild())),
        processFaults,
        injections.size() - processFaults,
        requestFaults,
        counts,
        tally(
            findings.getOrDefault(ChaosFinding.DONE_TWICE, List.of()).stream()
                .map(byReference::get)
                .filter(Objects::nonNull)
                .map(PlannedAction::provider)),
        heldThenFreed,
        jobs.answers.tally(),
        RecoveryTimes.byFault(injections, account.ledger()),
        RecoveryTimes.byProvider(faultedJobs),
        injections.stream()
            .map(s -> new TrialResult.InjectionTime(EnumNames.snakeCase(s.fault()), s.atMillis()))
            .toList(),
        oldRecords,
        afterCallers,
        evidence);
  }

  private void gatherBackgroundEvidence() {
    if (background != null) {
      background
          .findings()
          .forEach(
              (finding, references) -> {
                if (finding.isViolation()) {
                  gatherEvidence(finding, references);
                }
              });
    }
  }

  /** Does nothing for a finding that already has its evidence. */
  private void gatherEvidence(Enum<?> finding, Collection<String> references) {
    if (evidence.stream().noneMatch(each -> each.finding().equals(EnumNames.snakeCase(finding)))) {
      references.stream()
          .limit(EVIDENCE_PER_FINDING)
          .forEach(each -> evidence.add(evidence(finding, each)));
    }
  }

  private TrialResult.Evidence evidence(Enum<?> finding, String reference) {
    PlannedAction action = byReference.get(reference);
    return new TrialResult.Evidence(
        EnumNames.snakeCase(finding),
        reference,
        account.ledger().calls(reference),
        account.ledger().entries(reference),
        jobs.answers.of(reference),
        background == null ? null : background.onlyTry(reference),
        background == null ? List.of() : background.events(reference),
        action == null ? null : system.gateways().record(jobs.account, action));
  }

  private static Map<String, Integer> tally(Stream<? extends Enum<?>> constants) {
    Map<String, Integer> counts = new TreeMap<>();
    constants.forEach(constant -> counts.merge(EnumNames.snakeCase(constant), 1, Integer::sum));
    return counts;
  }
}
