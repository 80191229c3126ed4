package io.oncegate.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.app.Backends;
import io.oncegate.config.Config;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.core.decision.Recovery;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.spi.TelemetryListener.Served;
import io.oncegate.store.Samples;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TelemetryTest {
  private static final RecordKey BILL =
      new RecordKey(new RecordId(1, 2), "bank", List.of("acct"), "bill 1");

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private volatile Config config = config("");
  private Telemetry telemetry;

  @AfterEach
  void stop() {
    telemetry.close();
    LogEncoder.useJson(false);
  }

  @Test
  void eachEventMovesItsSeries() {
    start(output);
    telemetry.watch(() -> 7, () -> 4096);

    telemetry.listener().onServed(served("stored", false));
    telemetry.listener().onServed(served("replayed", true));
    telemetry.listener().onServed(served("replayed", true));
    telemetry
        .listener()
        .onAttempt("bank", new Outcome.Answered(Samples.CREATED, null), 2_000_000_000);
    telemetry.listener().onAttempt("bank", new Outcome.Lost("reset"), 1);
    telemetry.listener().onAttempt("bank", new Outcome.NotSent("refused"), 1);
    telemetry.listener().onStoreCall("claim", true, 1);
    telemetry.listener().onStoreCall("read", false, 1);
    telemetry.listener().onRecovery("bank", Recovery.LOOKUP_FOUND);
    telemetry.listener().onWorkerStep("bank", Background.Step.RESEND, false);
    telemetry.listener().onWorkerStep("bank", Background.Step.LOOKUP, true);
    telemetry.listener().onBreaker("bank", TelemetryListener.BreakerState.OPEN);
    telemetry.listener().onObserved("bank", "default", TelemetryListener.Finding.DUPLICATE);
    telemetry.listener().onChangedKey("default", BILL, "bill 0");

    assertThat(series())
        .contains(
            "requests_total[bank, default, stored] 1.0",
            "requests_total[bank, default, replayed] 2.0",
            "duplicates_prevented_total[bank] 2.0",
            "request_duration_seconds_bucket[bank, replayed, 0.0025] 0.0",
            "request_duration_seconds_bucket[bank, replayed, 0.005] 2.0",
            "provider_duration_seconds_sum[bank, answered] 2.0",
            "provider_duration_seconds_count[bank, lost] 1.0",
            "provider_duration_seconds_count[bank, not_sent] 1.0",
            "store_duration_seconds_count[read] 1.0",
            "store_failures_total[claim] 1.0",
            "store_failures_total[read] 0.0",
            "recoveries_total[bank, lookup_found] 1.0",
            "worker_steps_total[bank, resend, open] 1.0",
            "worker_steps_total[bank, resend, settled] 0.0",
            "worker_steps_total[bank, lookup, settled] 1.0",
            "breaker_state[bank, open] 1.0",
            "breaker_state[bank, closed] 0.0",
            "observed_requests_total[bank, default, duplicate] 1.0",
            "changed_keys_total[bank, default] 1.0",
            "connections[] 7.0",
            "body_memory_bytes[] 4096.0")
        .noneMatch(line -> line.contains("bill") || line.contains("payments"));
  }

  @Test
  void whatAnAlertWatchesExistsBeforeItFirstHappens() {
    start(output);

    assertThat(series())
        .contains(
            "requests_total[bank, default, unrecorded] 0.0",
            "requests_total[bank, default, overloaded] 0.0",
            "requests_total[bank, default, store_unavailable] 0.0",
            "changed_keys_total[bank, default] 0.0",
            "recoveries_total[bank, resend] 0.0",
            "breaker_state[bank, closed] 1.0",
            "config_reloads_total[refused] 0.0",
            "config_last_reload_successful[] 1.0");
  }

  @Test
  void aReloadKeepsCountsAndTheBreakersState() {
    start(output);
    telemetry.listener().onServed(served("unrecorded", false));
    telemetry.listener().onBreaker("bank", TelemetryListener.BreakerState.OPEN);

    telemetry.onReloaded(true);

    assertThat(series())
        .contains("requests_total[bank, default, unrecorded] 1.0", "breaker_state[bank, open] 1.0");
  }

  @Test
  void theAccessLogFollowsTheConfiguration() {
    start(output);

    telemetry.listener().onServed(served("stored", false));
    reload("log: {access: false}");
    telemetry.listener().onServed(served("replayed", true));
    reload("log: {format: json}");
    telemetry
        .listener()
        .onServed(new Served("", "", "GET", "/x", 404, "no_route", false, null, null, 5000));
    telemetry.close();

    assertThat(output.toString(UTF_8).replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{12}Z", "T").lines())
        .containsExactly(
            "time=T log=access upstream=bank method=POST path=/bank/payments status=201 outcome=stored duration_us=3000 key=\"bill 1\" record="
                + BILL.id()
                + " trace_id=4bf92f",
            """
            {"time":"T","log":"access","upstream":"","method":"GET","path":"/x","status":404,\
            "outcome":"no_route","duration_us":5}""");
  }

  @Test
  void aBlockedLogBlocksNoLoopAndEveryLineIsWrittenWholeOrCounted() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> unblocked = new CompletableFuture<>();
    start(
        new FilterOutputStream(output) {
          @Override
          public void write(byte[] bytes, int offset, int length) {
            entered.complete(null);
            unblocked.join();
            output.write(bytes, offset, length);
          }
        });
    telemetry.listener().onServed(served("stored", false));
    await().until(entered::isDone);
    int perLoop = AccessLog.MAX_BUFFERED_BYTES / 200;
    Runnable loop =
        () ->
            IntStream.range(0, perLoop)
                .forEach(i -> telemetry.listener().onServed(served("stored", false)));

    List<Thread> loops = List.of(new Thread(loop), new Thread(loop));
    loops.forEach(Thread::start);
    try {
      await().until(() -> loops.stream().noneMatch(Thread::isAlive));
    } finally {
      unblocked.complete(null);
    }

    long dropped =
        telemetry.registry().getSampleValue("oncegate_access_log_dropped_total").longValue();
    assertThat(dropped).isPositive();
    await().until(() -> output.toString(UTF_8).lines().count() == 1 + 2L * perLoop - dropped);
    assertThat(output.size()).isLessThan(AccessLog.MAX_BUFFERED_BYTES + 1000);
    assertThat(output.toString(UTF_8).lines().map(line -> line.split(" ", 2)[1]).distinct())
        .hasSize(1);
  }

  @Test
  void linesForAClosedOutputAreCounted() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    start(closed);

    telemetry.listener().onServed(served("stored", false));

    await().until(() -> series().contains("access_log_dropped_total[] 1.0"));
  }

  private void start(OutputStream accessLog) {
    telemetry = new Telemetry(() -> config, new PrintStream(accessLog, false, UTF_8));
  }

  private void reload(String sections) {
    config = config(sections);
    telemetry.onReloaded(true);
  }

  private List<String> series() {
    return Collections.list(telemetry.registry().metricFamilySamples()).stream()
        .flatMap(family -> family.samples.stream())
        .map(
            each ->
                each.name.replace(MetricFactory.PREFIX, "") + each.labelValues + " " + each.value)
        .toList();
  }

  private static Served served(String outcome, boolean prevented) {

    return new Served(
        "bank",
        "default",
        "POST",
        "/bank/payments",
        201,
        outcome,
        prevented,
        BILL,
        "4bf92f",
        3_000_000);
  }

  private static Config config(String sections) {
    String yaml = sections + "\nupstreams: {bank: {url: \"http://127.0.0.1:1\"}}";
    try {
      return Backends.configLoader().parse(yaml, "oncegate.yaml", Path.of("."), Map.of());
    } catch (ConfigException e) {
      throw new AssertionError(e);
    }
  }
}
