package io.oncegate.loadtest.overload;

import static java.util.stream.Collectors.toMap;

import io.oncegate.loadtest.support.Checkout;
import io.oncegate.loadtest.support.ChildProcess;
import io.oncegate.loadtest.support.Sleep;
import io.oncegate.loadtest.support.TempFolder;
import io.oncegate.loadtest.support.Texts;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The reconcile scenario: the real command plans a large statement against a real gateway. */
@Command(
    name = "reconcile",
    description =
        "Holds many payments, and times `oncegate records reconcile` on a large statement.")
final class Reconciliation extends OverloadScenario {
  /** Longer than the route's settle, and than the steps of a file system's clock. */
  private static final int MARGIN_MILLIS = 100;

  private static final Pattern PLAN_LINE =
      Pattern.compile("(?m)^(resolve|release|leave) +(\\S+) +(?:line \\d+: 201( .*))?");

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows of the statement. Default: ${DEFAULT-VALUE}.")
  int rows = 1_000_000;

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "Held payments. Default: ${DEFAULT-VALUE}.")
  int records = 50_000;

  @Option(
      names = "--heap",
      paramLabel = "MIB",
      description = "The command's heap. Default: ${DEFAULT-VALUE}.")
  int heapMib = 256;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "The longest that planning may take. Default: ${DEFAULT-VALUE}.")
  double seconds = 30;

  @Option(names = "--apply", description = "Also applies the plan, and then plans again.")
  boolean apply;

  private final Checkout checkout;

  private record TimedPlan(Map<String, String> plan, double seconds) {}

  Reconciliation(Checkout checkout) {
    super(checkout);
    this.checkout = checkout;
  }

  @Override
  List<String> prepare() {
    require(records > 0 && rows / 2 >= records, "--rows must be at least twice --records.");
    settings.putIfAbsent("upstreams.bank.describe.amount", "json:/amount");
    settings.putIfAbsent("upstreams.bank.settle", "1ms");
    settings.putIfAbsent("upstreams.bank.breaker.after", "0");
    return List.of();
  }

  @Override
  void run(Deployment deployment, Summary summary) {
    Instant from = Instant.now().minusSeconds(1);
    say(Texts.format("Holding %,d payments", records));
    AnswerCounts answers = hold(deployment);
    long calls = deployment.provider.calls();
    summary.check(calls == records, "Each payment reached the provider", answers);
    Sleep.millis(MARGIN_MILLIS);
    Instant until = Instant.now();
    Sleep.millis(MARGIN_MILLIS);

    try (TempFolder folder = new TempFolder("oncegate-statement")) {
      BankStatement statement = new BankStatement(rows, records);
      Path file = folder.resolve("statement.csv");
      statement.write(file);
      say(Texts.format("Planning %,d rows, %,d MB", rows, file.toFile().length() / 1_000_000));
      List<String> command = new ArrayList<>(command(deployment, folder, file));
      command.addAll(List.of("--from=" + from, "--until=" + until));

      Map<String, String> right = statement.rightPlan();
      TimedPlan first = execute(command, folder.resolve("plan.log"));
      checkPlan(summary, "The plan is right", first.plan(), right);
      summary.check(
          first.seconds() <= seconds,
          Texts.format("It takes at most %.0f s with a heap of %d MiB", seconds, heapMib),
          Texts.format("%.1f s", first.seconds()));
      if (apply) {
        List<String> applying = new ArrayList<>(command);
        applying.addAll(List.of("--apply", "--reason=benchmark"));
        double applied = execute(applying, folder.resolve("apply.log")).seconds();
        TimedPlan second = execute(command, folder.resolve("again.log"));
        say(
            Texts.format(
                "Planned and applied in %.1f s; planned again in %.1f s",
                applied, second.seconds()));
        right.values().removeIf(action -> !action.equals("leave"));
        checkPlan(summary, "Afterwards only what it left is open", second.plan(), right);
      }
    }
    long more = deployment.provider.calls() - calls;
    summary.check(more == 0, "The provider received nothing more", more);
  }

  /** The provider answers 500 at this path, which leaves the outcome unknown. */
  private AnswerCounts hold(Deployment deployment) {
    return deployment.postAll(
        "/bank/broken",
        records,
        BankStatement::key,
        payment -> "{\"amount\":" + BankStatement.amount(payment) + "}");
  }

  private List<String> command(Deployment deployment, TempFolder folder, Path file) {
    List<String> command =
        new ArrayList<>(List.of("env", "STATE_DIRECTORY=" + folder.resolve("state")));
    command.addAll(checkout.launcher().apply(List.of("-Xmx" + heapMib + "m")));
    command.addAll(
        List.of(
            "records",
            "reconcile",
            "--admin=" + deployment.gateway.admin(""),
            "--token-file=" + folder.write("token", deployment.gateway.adminToken()),
            "--upstream=bank",
            "--file=" + file,
            "--match=key=pay-{Reference}",
            "--check=amount={Amount}",
            "--only=Status=Booked",
            "--status=201",
            "--field=id={Transaction}",
            "--header=Location=/payouts/{Transaction}",
            "--release-absent",
            "--booking-delay=0"));
    return command;
  }

  /** The time runs from the start of the JVM to its exit. */
  private static TimedPlan execute(List<String> command, Path log) {
    long start = System.nanoTime();
    ChildProcess process = ChildProcess.start(command, log);
    int status = process.awaitExit();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (status != 0) {
      throw new IllegalStateException("The command exited with " + status + ":\n" + process.tail());
    }
    return new TimedPlan(
        PLAN_LINE
            .matcher(process.output().replaceAll(" \\[Location: [^]]*]", ""))
            .results()
            .collect(
                toMap(
                    line -> line.group(2),
                    line -> line.group(1) + (line.group(3) == null ? "" : line.group(3)))),
        seconds);
  }

  private static void checkPlan(
      Summary summary, String what, Map<String, String> plan, Map<String, String> right) {
    AnswerCounts actions = new AnswerCounts();
    Map<String, String> unmet = new HashMap<>(right);
    plan.forEach(
        (key, action) ->
            actions.add(
                (action.equals(unmet.remove(key)) ? "" : "WRONG ") + action.split(" ", -1)[0]));
    unmet.keySet().forEach(key -> actions.add("MISSING"));
    summary.check(plan.equals(right), what, actions);
  }
}
