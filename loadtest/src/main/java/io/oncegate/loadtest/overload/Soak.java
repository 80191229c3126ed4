package io.oncegate.loadtest.overload;

import io.oncegate.loadtest.support.Checkout;
import io.oncegate.loadtest.support.NginxProvider;
import io.oncegate.loadtest.support.ProcessUsage;
import io.oncegate.loadtest.support.Sleep;
import io.oncegate.loadtest.support.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The soak scenario: moderate, mixed traffic for long enough that a leak of a few bytes a request
 * shows.
 */
@Command(
    name = "soak",
    description =
        "Sends mixed traffic at a steady rate, and checks that memory and descriptors stay flat.")
final class Soak extends OverloadScenario {
  private static final int CALLERS = 32;
  private static final int SAMPLES = 40;
  private static final int WARM_UP_SAMPLES = 10;
  private static final double ALLOWED_RESIDENT_MIB = 16;
  private static final double ALLOWED_LIVE_HEAP_MIB = 4;
  private static final double ALLOWED_DESCRIPTORS = 32;

  @Option(
      names = "--minutes",
      paramLabel = "M",
      description = "Its length, of which a quarter is warm-up. Default: ${DEFAULT-VALUE}.")
  double minutes = 20;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Requests a second, at most. Default: ${DEFAULT-VALUE}.")
  int rate = 200;

  private final AnswerCounts right = new AnswerCounts();
  private final AnswerCounts wrong = new AnswerCounts();
  private final AtomicLong dueCalls = new AtomicLong();
  private volatile boolean over;

  Soak(Checkout checkout) {
    super(checkout);
  }

  @Override
  List<String> prepare() {
    require(minutes > 0 && rate > 0, "--minutes and --rate must be above 0.");
    return List.of();
  }

  @Override
  void run(Deployment deployment, Summary summary) {
    try (ClientConnection connection = deployment.connect()) {
      for (int i = 0; i < SoakOperation.KNOWN_KEYS; i++) {
        record(
            SoakOperation.FIRST_TIME,
            connection.post(PAYMENTS, SoakOperation.knownKey(i), NginxProvider.SMALL_BYTES));
      }
    }
    CompletableFuture<Void> calling =
        Deployment.inParallel(CALLERS, number -> keepCalling(deployment, number));
    try {
      sample(deployment, summary);
    } finally {
      over = true;
      calling.join();
    }
    summary.check(
        wrong.total() == 0, "Every answer is the expected one", wrong.total() == 0 ? right : wrong);
    long calls = deployment.provider.calls();
    summary.check(
        calls == dueCalls.get(),
        "The provider's count agrees",
        Texts.format("%,d calls, %,d due", calls, dueCalls.get()));
  }

  private void keepCalling(Deployment deployment, int number) {
    RandomGenerator random = new SplittableRandom(number);
    long intervalNanos = TimeUnit.SECONDS.toNanos(CALLERS) / rate;
    long next = System.nanoTime() + intervalNanos * number / CALLERS;
    ClientConnection kept = deployment.connect();
    while (!over) {
      if (isBefore(next)) {
        Sleep.millis(
            Math.min(
                100, 1 + Math.max(0, TimeUnit.NANOSECONDS.toMillis(next - System.nanoTime()))));
        continue;
      }
      next += intervalNanos;
      kept = kept.isOpen() ? kept : deployment.connect();
      SoakOperation operation = SoakOperation.pick(random);
      record(operation, operation.run(deployment, kept, random));
    }
    kept.close();
  }

  private void record(SoakOperation operation, String answer) {
    dueCalls.addAndGet(operation.providerCalls);
    (answer.equals(operation.expected) ? right : wrong)
        .add(operation.name().toLowerCase(Locale.ROOT) + " (" + answer + ")");
  }

  /** Forces only two collections: one for each sample would hide what resident memory does. */
  private void sample(Deployment deployment, Summary summary) {
    List<Double> resident = new ArrayList<>();
    List<Double> descriptors = new ArrayList<>();
    double earlyLiveMib = 0;
    say(" minute   requests   wrong  resident MiB  heap MiB  descriptors");
    for (int i = 1; i <= SAMPLES; i++) {
      Sleep.millis((long) (minutes * TimeUnit.MINUTES.toMillis(1) / SAMPLES));
      double residentMib = ProcessUsage.residentMib(deployment.gateway.process());
      int open = ProcessUsage.descriptors(deployment.gateway.process());
      say(
          Texts.format(
              "%7.1f %,10d %,7d %13.1f %9.1f %12d%s",
              minutes * i / SAMPLES,
              right.total() + wrong.total(),
              wrong.total(),
              residentMib,
              deployment.gateway.heapMib(),
              open,
              i <= WARM_UP_SAMPLES ? "  warm-up" : ""));
      if (i == WARM_UP_SAMPLES) {
        earlyLiveMib = deployment.liveHeapMib();
      } else if (i > WARM_UP_SAMPLES) {
        resident.add(residentMib);
        descriptors.add((double) open);
      }
    }
    summary.checkFlat("Resident memory in MiB", Trend.of(resident), ALLOWED_RESIDENT_MIB);
    summary.checkFlat(
        "Live heap in MiB",
        new Trend(earlyLiveMib, deployment.liveHeapMib()),
        ALLOWED_LIVE_HEAP_MIB);
    summary.checkFlat("The number of descriptors", Trend.of(descriptors), ALLOWED_DESCRIPTORS);
  }
}
