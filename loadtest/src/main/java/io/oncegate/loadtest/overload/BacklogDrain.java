package io.oncegate.loadtest.overload;

import io.oncegate.loadtest.benchmark.FirstTimeLoad;
import io.oncegate.loadtest.support.Checkout;
import io.oncegate.loadtest.support.GatewayServer;
import io.oncegate.loadtest.support.NginxProvider;
import io.oncegate.loadtest.support.ProcessUsage;
import io.oncegate.loadtest.support.Programs;
import io.oncegate.loadtest.support.Secrets;
import io.oncegate.loadtest.support.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The backlog scenario: the worker settles many unknown records while callers send new keys to the
 * same upstream as fast as they can.
 */
@Command(
    name = "backlog",
    description =
        "Leaves many records unknown, and measures live traffic while the worker settles them.")
final class BacklogDrain extends OverloadScenario {
  /** What the provider's table has room for. */
  private static final int MAX_RECORDS = 200_000;

  private static final double LEAST_SHARE_PERCENT = 80;
  private static final double ALLOWED_RESIDENT_MIB = 32;
  private static final double ALLOWED_LIVE_HEAP_MIB = 8;

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "Unknown records. Default: ${DEFAULT-VALUE}.")
  int records = 50_000;

  @Option(
      names = "--minutes",
      paramLabel = "M",
      description = "The longest that the drain may take. Default: ${DEFAULT-VALUE}.")
  double minutes = 10;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "The length of one pass of live traffic. Default: ${DEFAULT-VALUE}.")
  double seconds = 5;

  @Option(
      names = "--passes",
      paramLabel = "N",
      description = "Passes in the warm-up and in each baseline. Default: ${DEFAULT-VALUE}.")
  int passes = 8;

  private final Checkout checkout;

  /** One pass of live traffic, and the state at its end. */
  private record LivePass(double perSecond, long unknown, double residentMib) {}

  BacklogDrain(Checkout checkout) {
    super(checkout);
    this.checkout = checkout;
  }

  @Override
  List<String> prepare() {
    require(
        records > 0 && records <= MAX_RECORDS, "--records must be from 1 to " + MAX_RECORDS + ".");
    require(
        minutes > 0 && passes > 0 && seconds >= 0.1,
        "--minutes and --passes must be above 0, and --seconds at least 0.1.");
    Programs.require(List.of("wrk"));
    Map<String, String> chosen = settings;
    settings = new LinkedHashMap<>();
    settings.put("store.encryption_keys", "['" + Secrets.newKey() + "']");
    settings.put("upstreams.bank.on_unknown", "resend");
    settings.put("upstreams.bank.provider_window", "24h");
    settings.put("upstreams.bank.background", "{resend_for: 1h}");
    // With the breaker on, only a few keys would reach the failing provider.
    settings.put("upstreams.bank.breaker.after", "0");
    // Millions of live records would otherwise fill Redis, and slow the later passes.
    settings.put(
        "upstreams.bank.routes",
        "[{match: POST /payments, retention: 10s}, {match: POST /transfers}]");
    settings.putAll(chosen);
    // Else resident memory rises under any load, until garbage has once filled the old generation.
    return List.of("-XX:+AlwaysPreTouch");
  }

  @Override
  void run(Deployment deployment, Summary summary) {
    FirstTimeLoad live = new FirstTimeLoad(checkout, deployment.folder, deployment.gateway.port());
    say("phase     requests/s   unknown  resident MiB  heap MiB  Redis MiB");
    baseline("warm-up", deployment, live);
    double before = baseline("before", deployment, live);
    double liveHeapBefore = deployment.liveHeapMib();

    AnswerCounts failed = sendTransfers(deployment);
    summary.check(
        failed.count("500 unknown"::equals) == records, "Each transfer is left unknown", failed);
    deployment.provider.recoverTransfers();
    long start = System.nanoTime();
    long deadline = deadline(minutes * 60);
    List<LivePass> drain = new ArrayList<>(List.of(pass("drain", deployment, live)));
    double liveHeapEarly = deployment.liveHeapMib();
    while (drain.get(drain.size() - 1).unknown() > 0 && isBefore(deadline)) {
      drain.add(pass("drain", deployment, live));
    }
    double drainSeconds = (System.nanoTime() - start) / 1e9;
    double liveHeapLate = deployment.liveHeapMib();
    long left = drain.get(drain.size() - 1).unknown();
    summary.check(
        left == 0 && drainSeconds <= minutes * 60,
        Texts.format("%,d records are settled within %.0f s", records, minutes * 60),
        Texts.format("%,d left after %.0f s", left, drainSeconds));

    // The last pass ran partly without a backlog.
    double during = meanRate(drain.subList(0, Math.max(1, drain.size() - 1)));
    checkThroughput(summary, before, during, baseline("after", deployment, live));
    summary.checkFlat(
        "During the drain, resident memory in MiB",
        Trend.of(drain.stream().map(LivePass::residentMib).toList()),
        ALLOWED_RESIDENT_MIB);
    summary.checkFlat(
        "With the backlog, the live heap in MiB",
        new Trend(liveHeapBefore, liveHeapEarly),
        ALLOWED_LIVE_HEAP_MIB);
    summary.checkFlat(
        "During the drain, the live heap in MiB",
        new Trend(liveHeapEarly, liveHeapLate),
        ALLOWED_LIVE_HEAP_MIB);
    checkLedger(deployment, summary, live.sent());
  }

  private double baseline(String phase, Deployment deployment, FirstTimeLoad live) {
    return meanRate(Stream.generate(() -> pass(phase, deployment, live)).limit(passes).toList());
  }

  private LivePass pass(String phase, Deployment deployment, FirstTimeLoad live) {
    GatewayServer gateway = deployment.gateway;
    LivePass pass =
        new LivePass(
            live.run(seconds),
            (long) gateway.metric("oncegate_unknown_records\\{upstream=\"bank\",?}"),
            ProcessUsage.residentMib(gateway.process()));
    say(
        Texts.format(
            "%-8s %,11.0f %,9d %13.1f %9.1f %10.1f",
            phase,
            pass.perSecond(),
            pass.unknown(),
            pass.residentMib(),
            gateway.heapMib(),
            deployment.redis.usedBytes() / (double) (1 << 20)));
    return pass;
  }

  private static double meanRate(List<LivePass> passes) {
    return passes.stream().mapToDouble(LivePass::perSecond).average().orElseThrow();
  }

  private AnswerCounts sendTransfers(Deployment deployment) {
    return deployment.postAll(
        "/bank/transfers", records, i -> "transfer-" + i, i -> "{\"transfer\":" + i + "}");
  }

  /** A machine's speed drifts, so the baseline is the mean of one before and one after. */
  private static void checkThroughput(Summary summary, double before, double during, double after) {
    double percent = 100 * during / ((before + after) / 2);
    summary.check(
        percent >= LEAST_SHARE_PERCENT,
        Texts.format("Live traffic keeps %.0f%% of its throughput", LEAST_SHARE_PERCENT),
        Texts.format(
            "%.0f%%: %,.0f a second, against %,.0f before and %,.0f after",
            percent, during, before, after));
  }

  private void checkLedger(Deployment deployment, Summary summary, long liveKeys) {
    // Read before the retries, which would themselves settle what the worker has left.
    NginxProvider.TransferLedger ledger = deployment.provider.transfers();
    summary.check(
        ledger.done() == records && ledger.twice() == 0,
        "The provider made each transfer once",
        Texts.format(
            "%,d made and %,d repeated, in %,d calls",
            ledger.done(), ledger.twice(), ledger.calls()));
    AnswerCounts retries = sendTransfers(deployment);
    summary.check(
        retries.count(ClientConnection.REPLAYED::equals) == records,
        "Each is then replayed",
        retries);
    long otherCalls = deployment.provider.calls() - ledger.calls();
    summary.check(
        otherCalls == liveKeys,
        "It received one call for each live key, and nothing else",
        Texts.format("%,d calls, %,d due", otherCalls, liveKeys));
  }
}
