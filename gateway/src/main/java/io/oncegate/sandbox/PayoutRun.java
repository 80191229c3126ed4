package io.oncegate.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The application's payouts of one day, most of which meet an outage, and what it saw of each. */
final class PayoutRun {
  static final int BEFORE_OUTAGE = 19;
  static final int IN_OUTAGE = 500;
  private static final int JOBS = BEFORE_OUTAGE + 1 + IN_OUTAGE;
  private static final int AT_ONCE = 16;
  private static final List<String> CURRENCIES = List.of("BDT", "EUR", "BDT", "USD");

  /** The mishaps that a statement cannot settle, by the job's number. */
  private static final Map<Integer, Mishap> ODD_ONES =
      Map.of(
          BEFORE_OUTAGE + 1,
          Mishap.NO_FUNDS,
          77,
          Mishap.OTHER_AMOUNT,
          203,
          Mishap.LISTED_TWICE,
          514,
          Mishap.PENDING);

  private final PayoutService provider;
  private final int series;
  private final Map<String, ObjectNode> orders = new LinkedHashMap<>();
  private final Map<String, String> lastSeen = new HashMap<>();
  private final Queue<String> unsent = new ArrayDeque<>();
  private int underWay;
  private int rounds;

  /** Runs of different series share no reference. */
  PayoutRun(PayoutService provider, int series) {
    this.provider = provider;
    this.series = series;
    Map<String, Mishap> mishaps = new HashMap<>();
    for (int number = 1; number <= JOBS; number++) {
      String reference = reference(number);
      int amount = 250 + number * 7919 % 400 * 25;
      String currency = CURRENCIES.get(number % CURRENCIES.size());
      orders.put(reference, PayoutService.transfer(reference, amount, currency));
      if (number > BEFORE_OUTAGE) {
        Mishap usual = number % 6 == 0 ? Mishap.NOT_PAID : Mishap.ANSWER_LOST;
        mishaps.put(reference, ODD_ONES.getOrDefault(number, usual));
      }
    }
    provider.expect(mishaps);
  }

  /** A run of other payouts. This one must have ended, or its requests would miss the outage. */
  PayoutRun next() {
    requireIdle();
    return new PayoutRun(provider, series + 1);
  }

  /**
   * Sends every job, also those that have succeeded.
   *
   * @param loop the thread that owns this run
   */
  void sendAll(HttpClient client, URI gateway, Executor loop) {
    requireIdle();
    rounds++;
    lastSeen.clear();
    unsent.addAll(orders.keySet());
    for (int i = 0; i < AT_ONCE; i++) {
      sendNext(client, gateway, loop);
    }
  }

  /** Sends no more. The requests that are under way run to their end. */
  void abandon() {
    unsent.clear();
  }

  ObjectNode toJson() {
    ObjectNode json =
        SandboxReply.object()
            .put("jobs", JOBS)
            .put("rounds", rounds)
            .put("phase", underWay > 0 ? "sending" : "idle");
    lastSeen.values().stream()
        .collect(groupingBy(seen -> seen, counting()))
        .forEach(json.putObject("seen")::put);
    ObjectNode oddOnes = json.putObject("odd_ones");
    ODD_ONES.forEach((number, mishap) -> oddOnes.put(mishap.label(), key(reference(number))));
    List<String> paid =
        provider.ledger().all().stream()
            .map(Ledger::referenceOf)
            .filter(orders::containsKey)
            .toList();
    long distinct = paid.stream().distinct().count();
    json.putObject("ledger").put("paid", distinct).put("duplicates", paid.size() - distinct);
    return json;
  }

  private void requireIdle() {
    if (underWay > 0) {
      throw new SandboxException(409, "The payouts are still being sent.");
    }
  }

  private void sendNext(HttpClient client, URI gateway, Executor loop) {
    String reference = unsent.poll();
    if (reference == null) {
      return;
    }
    ObjectNode order = requireNonNull(orders.get(reference));
    URI base = gateway.resolve(provider.name() + "/");
    underWay++;
    client
        .sendAsync(
            Job.request(base, provider, order).header("Idempotency-Key", key(reference)).build(),
            HttpResponse.BodyHandlers.discarding())
        .whenCompleteAsync(
            (response, failure) -> {
              underWay--;
              lastSeen.put(reference, seen(response));
              sendNext(client, gateway, loop);
            },
            loop);
  }

  private static String seen(@Nullable HttpResponse<?> response) {
    if (response == null || response.statusCode() >= 500) {
      return "in_doubt";
    }
    if (response.statusCode() >= 300) {
      return "refused";
    }
    boolean replayed = response.headers().allValues("Idempotency-Status").contains("replayed");
    return replayed ? "replayed" : "paid";
  }

  private String reference(int number) {
    return String.format(Locale.ROOT, "%03d%03d", series, number);
  }

  private static String key(String reference) {
    return "payout-" + reference;
  }
}
