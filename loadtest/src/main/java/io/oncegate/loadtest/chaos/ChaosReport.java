package io.oncegate.loadtest.chaos;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.oncegate.loadtest.chaos.fleet.FleetAlarms;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.support.EnumNames;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The results of a whole run, as JSON and as a table. */
record ChaosReport(
    ChaosSettings settings,
    boolean passed,
    long seconds,
    FleetAlarms.AlarmSummary alarms,
    @JsonProperty("mornings") List<TrialResult> trials) {
  private static final int PRINTED_ALARMS = 10;
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .build();

  String json() {
    return JSON.writeValueAsString(this) + "\n";
  }

  void print(PrintWriter out) {
    if (!trials.isEmpty()) {
      printTrials(out);
    }
    if (alarms.restarts() > 0 || !alarms.raised().isEmpty()) {
      printAlarms(out);
    }
    out.println();
    trials.forEach(trial -> out.println(conclusion(trial)));
    if (trials.isEmpty()) {
      out.println("Oncegate: VIOLATION. The run ended after an alarm.");
    }
    out.flush();
  }

  private void printTrials(PrintWriter out) {
    out.println();
    row(out, "", trial -> protection(trial).title());
    row(out, "actions", trial -> settings.actions());
    row(out, "faults of processes", TrialResult::processFaults);
    row(out, "faults of store connections", TrialResult::connectionFaults);
    row(
        out,
        "faults of single requests",
        trial -> trial.requestFaults().values().stream().mapToInt(count -> count).sum());
    out.println();
    for (ChaosFinding finding : ChaosFinding.values()) {
      row(
          out,
          EnumNames.words(finding),
          trial -> trial.findings().get(EnumNames.snakeCase(finding)));
    }
    row(out, "held, then freed", TrialResult::heldThenFreed);
    for (TrialResult trial : trials) {
      if (settings.rollsOut()) {
        printOldRecords(out, trial.oldRecords());
      } else if (protection(trial) == Protection.GATEWAY) {
        times(out, "recovery after", trial.recoveryByFault());
        times(out, "retried jobs, time to the end", trial.recoveryByProvider());
      }
      if (trial.background() != null) {
        printBackground(out, trial.background());
      }
    }
  }

  private static void printBackground(PrintWriter out, BackgroundResult result) {
    out.println();
    count(out, "callers that tried once", result.oneTryCallers());
    count(out, "  and heard it was not done", result.denied());
    result.findings().forEach((name, found) -> count(out, name.replace('_', ' '), found));
    times(out, "settled by the worker, after", result.settledAfter());
    out.println();
    result.deliveries().events().forEach((type, events) -> count(out, type, events));
    count(out, "events that came again", result.deliveries().repeats());
    count(out, "events out of order", result.deliveries().outOfOrder());
    count(out, "invalid deliveries", result.invalidDeliveries());
    BackgroundResult.LongOutage outage = result.outage();
    if (outage != null) {
      out.printf("%-30s%16.1f s%n", "the receiver was down for", outage.millis() / 1000.0);
      out.printf("%-30s%16.1f s%n", "its events then took", outage.catchUpMillis() / 1000.0);
    }
  }

  private static void count(PrintWriter out, String title, long count) {
    out.printf("%-30s%18d%n", title, count);
  }

  private static void printOldRecords(PrintWriter out, List<TrialResult.OldRecordCount> counts) {
    out.printf("%n%-30s%18s%18s%n", "old records", "count", "left alone");
    for (TrialResult.OldRecordCount count : counts) {
      out.printf(
          "%-30s%18d%18d%n",
          count.state() + ", " + count.provider(), count.records(), count.leftAlone());
    }
  }

  private void printAlarms(PrintWriter out) {
    out.println();
    count(out, "gateway restarts", alarms.restarts());
    count(out, "readings of the loss gauge", alarms.lossReadings());
    for (FleetAlarms.AlarmKind kind : FleetAlarms.AlarmKind.values()) {
      count(out, "alarm: " + EnumNames.words(kind), alarms.count(kind));
    }
    alarms.raised().stream()
        .limit(PRINTED_ALARMS)
        .forEach(alarm -> out.println("  " + alarm.gateway() + ": " + alarm.detail()));
  }

  private void row(PrintWriter out, String title, Function<TrialResult, Object> cell) {
    out.printf("%-30s", title);
    trials.forEach(trial -> out.printf("%18s", cell.apply(trial)));
    out.println();
  }

  private static void times(PrintWriter out, String title, Map<String, RecoveryTimes> times) {
    out.printf("%n%-30s%18s%18s%18s%18s%n", title, "count", "median", "99th percentile", "longest");
    times.forEach(
        (name, time) ->
            out.printf(
                "%-30s%18d%16.1f s%16.1f s%16.1f s%n",
                name.replace('_', ' '),
                time.count(),
                time.medianMillis() / 1000.0,
                time.p99Millis() / 1000.0,
                time.maxMillis() / 1000.0));
  }

  private String conclusion(TrialResult trial) {
    Protection protection = protection(trial);
    if (protection == Protection.GATEWAY) {
      if (trial.oldRecords().stream().anyMatch(count -> count.records() == 0)) {
        return "Oncegate: NO OLD RECORD of some kind, so this run proves nothing about it.";
      }
      BackgroundResult background = trial.background();
      if (background != null
          && background.wasTooMild()
          && trial.evidence().isEmpty()
          && !background.hasViolation()
          && alarms.raised().isEmpty()) {
        return "Oncegate: NO CALLER WAS DENIED OR NO RECORD WAS LEFT TO THE WORKER, so this run was too mild to prove anything. Raise --actions.";
      }
      return trial.passed() && alarms.raised().isEmpty()
          ? "Oncegate: no violation."
          : "Oncegate: VIOLATION.";
    }
    return protection.title()
        + (trial.passed()
            ? ": duplicates, as a control should show."
            : ": NO DUPLICATES, so this run was too mild to prove anything. Raise --actions.");
  }

  private static Protection protection(TrialResult trial) {
    return Protection.valueOf(trial.protection().toUpperCase(Locale.ROOT));
  }
}
