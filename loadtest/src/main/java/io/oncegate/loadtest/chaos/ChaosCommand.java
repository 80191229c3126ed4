package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.fleet.FleetAlarms;
import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.provider.ProviderServer;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import io.oncegate.loadtest.chaos.workload.Round;
import io.oncegate.loadtest.support.TempFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command {@code loadtest/pull-the-plug}. */
@Command(
    name = "loadtest/pull-the-plug",
    description =
        "Runs payments, shipments and mail without faults and then with them, and compares"
            + " the providers' ledgers. Everything runs on loopback.",
    showDefaultValues = true,
    sortOptions = false,
    exitCodeOnExecutionException = ChaosCommand.BROKEN,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:No violation, and each control shows duplicates.",
      "1:A violation, a false alarm, or a run too mild to prove anything.",
      "2:Wrong arguments.",
      "3:The run could not be carried out."
    })
public final class ChaosCommand implements Callable<Integer> {
  static final int BROKEN = 3;

  private static final int MAX_ACTIONS = 1_000_000;
  private static final int MIN_ACTIONS_PER_FAULT = 20;
  private static final int MAX_PAUSE_MILLIS = 60_000;

  /** Well within the three days for which an event is tried. */
  private static final int MAX_RECEIVER_DOWN_SECONDS = 86_400;

  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @Option(names = "--seed", description = "Chooses the actions and the faults.")
  long seed = 1;

  @Option(names = "--actions", description = "Payments, shipments and mail in all.")
  int actions = 5000;

  @Option(names = "--faults", description = "Faults of processes and of store connections.")
  int faults = 10;

  @Option(
      names = "--give-up",
      paramLabel = "PERCENT",
      description =
          "The share of callers that try only once. Above 0, the gateways finish in the background"
              + " and send events, and the providers and the receiver have outages too.")
  int giveUpPercent;

  @Option(
      names = "--receiver-down",
      paramLabel = "SECONDS",
      description =
          "With --give-up: the receiver is down throughout the faults and for at least this long,"
              + " and every gateway is killed meanwhile.")
  int receiverDownSeconds;

  @Option(names = "--topology", description = "embedded, standalone, sentinel or cluster.")
  StoreTopology topology = StoreTopology.STANDALONE;

  @Option(
      names = "--upgrade-from",
      paramLabel = "LAUNCHER",
      description =
          "In place of faults: starts the gateways as the build of this oncegate script, and"
              + " replaces them one at a time under load.")
  @Nullable Path upgradeFrom;

  @Option(
      names = "--rename",
      description =
          "In place of faults: renames every upstream with `formerly`, one gateway at a time under"
              + " load.")
  boolean rename;

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Changes a gateway setting, as in store.acks.replicas=0.")
  Map<String, String> set = new LinkedHashMap<>();

  @Option(names = "--pause-ms", description = "How long a pause or a silence lasts.")
  int pauseMillis = 5000;

  @SuppressWarnings("NullAway.Init")
  @Option(
      names = "--protection",
      split = ",",
      defaultValue = "gateway,none,lock",
      description = "The runs with faults: through the gateway, and the two controls.")
  Set<Protection> protections;

  @Option(names = "--redis-server", description = "The program to run, such as valkey-server.")
  String redisServer = "redis-server";

  @Option(names = "--json", paramLabel = "FILE", description = "Also writes the result here.")
  @Nullable Path json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(command().execute(args));
  }

  static CommandLine command() {
    return new CommandLine(new ChaosCommand()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws IOException {
    ChaosSettings settings = settings();
    PrintWriter err = spec.commandLine().getErr();
    try (TempFolder folder = new TempFolder("pull-the-plug-")) {
      ProgressLog progress = new ProgressLog(err);
      FleetAlarms alarms = new FleetAlarms();
      List<TrialResult> results = List.of();
      try {
        results = run(settings, folder, progress, alarms);
      } catch (IllegalStateException | UncheckedIOException | CompletionException e) {
        err.println("The run broke off. " + e.getMessage());
      }
      // An alarm is a violation even if it ended the run, as a refused restart does.
      boolean quiet = alarms.summary().raised().isEmpty();
      int status = BROKEN;
      if (!results.isEmpty() || !quiet) {
        boolean passed = quiet && results.stream().allMatch(TrialResult::passed);
        publish(
            new ChaosReport(settings, passed, progress.seconds(), alarms.summary(), results),
            folder);
        status = passed ? 0 : 1;
      }
      if (status != 0) {
        folder.keep();
        err.println("The logs, the stores and any evidence are kept in " + folder.path());
      }
      return status;
    }
  }

  private void publish(ChaosReport report, TempFolder folder) throws IOException {
    report.print(spec.commandLine().getOut());
    folder.write("result.json", report.json());
    if (json != null) {
      Files.writeString(json, report.json());
    }
  }

  private ChaosSettings settings() {
    if (upgradeFrom != null || rename) {
      prepareRollout();
    }
    require(actions >= 1 && actions <= MAX_ACTIONS, "--actions must be from 1 to " + MAX_ACTIONS);
    require(
        faults >= 0 && faults <= actions / MIN_ACTIONS_PER_FAULT,
        "--faults must be from 0 to one for every " + MIN_ACTIONS_PER_FAULT + " actions");
    require(giveUpPercent >= 0 && giveUpPercent <= 100, "--give-up must be from 0 to 100");
    require(
        receiverDownSeconds >= 0 && receiverDownSeconds <= MAX_RECEIVER_DOWN_SECONDS,
        "--receiver-down must be from 0 to " + MAX_RECEIVER_DOWN_SECONDS);
    require(receiverDownSeconds == 0 || giveUpPercent > 0, "--receiver-down needs --give-up");
    require(
        pauseMillis >= 1 && pauseMillis <= MAX_PAUSE_MILLIS,
        "--pause-ms must be from 1 to " + MAX_PAUSE_MILLIS);
    require(
        json == null
            || (!Files.isDirectory(json)
                && Files.isDirectory(json.toAbsolutePath().resolveSibling("."))),
        "--json must name a file in a folder that exists");
    // Redis runs in a folder of its own, where a relative path would lead nowhere.
    String program =
        redisServer.contains("/") ? Path.of(redisServer).toAbsolutePath().toString() : redisServer;
    String launcher = upgradeFrom == null ? null : upgradeFrom.toAbsolutePath().toString();
    return new ChaosSettings(
        seed,
        actions,
        faults,
        giveUpPercent,
        receiverDownSeconds,
        topology,
        pauseMillis,
        program,
        set,
        launcher,
        rename);
  }

  private void prepareRollout() {
    require(
        Stream.of("--faults", "--give-up", "--pause-ms", "--protection")
            .noneMatch(spec.commandLine().getParseResult()::hasMatchedOption),
        "--faults, --give-up, --pause-ms and --protection do not go with --upgrade-from or --rename");
    require(
        upgradeFrom == null
            || (Files.isRegularFile(upgradeFrom) && Files.isExecutable(upgradeFrom)),
        "--upgrade-from must name the oncegate script of another build");
    require(
        actions >= FleetRollout.MIN_ACTIONS,
        "--actions must be at least " + FleetRollout.MIN_ACTIONS + " for a rollout");
    faults = 0;
    protections = Set.of(Protection.GATEWAY);
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }

  private List<TrialResult> run(
      ChaosSettings settings, TempFolder folder, ProgressLog progress, FleetAlarms alarms) {
    List<PlannedAction> workload = PlannedAction.generate(seed, actions, ProviderKind.of(settings));
    List<TrialResult> results = new ArrayList<>();
    ProviderLedger baseline = null;
    try (ProviderServer providers = new ProviderServer()) {
      for (Protection protection : protections) {
        try (SystemUnderTest system = new SystemUnderTest(settings, protection, providers)) {
          progress.say(protection.title() + ": starting");
          system.start(folder, alarms);
          if (baseline == null) {
            baseline = runBaseline(workload, system, providers, progress);
          }
          results.add(
              new ChaosTrial(settings, protection, system, providers, workload, progress)
                  .run(baseline));
        }
      }
    }
    return results;
  }

  private static ProviderLedger runBaseline(
      List<PlannedAction> workload,
      SystemUnderTest system,
      ProviderServer providers,
      ProgressLog progress) {
    ProviderLedger ledger = providers.open("baseline", OptionalLong.empty()).ledger();
    progress.follow(
        "the baseline, without faults",
        new Round(system.queue, "baseline", workload, new AnswerLog(), action -> false));
    for (PlannedAction action : workload) {
      List<String> done =
          ledger.entries(action.reference()).stream()
              .map(ProviderLedger.LedgerEntry::request)
              .toList();
      if (!done.equals(List.of(action.body()))) {
        throw new IllegalStateException(
            "With no faults, %s should be done once, but the ledger has %s."
                .formatted(action.reference(), done));
      }
    }
    return ledger;
  }
}
