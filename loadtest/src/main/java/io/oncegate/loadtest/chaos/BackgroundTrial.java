package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.fleet.GatewayGroup;
import io.oncegate.loadtest.chaos.provider.ProviderAccount;
import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.receiver.BookedEvent;
import io.oncegate.loadtest.chaos.receiver.BookingReceiver;
import io.oncegate.loadtest.chaos.receiver.ReceiverBooks;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.chaos.workload.CallerHabit;
import io.oncegate.loadtest.chaos.workload.OnlyTry;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import io.oncegate.loadtest.chaos.workload.Round;
import io.oncegate.loadtest.support.EnumNames;
import io.oncegate.loadtest.support.Sleep;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The part of a trial in which callers give up: it waits for the worker and the events, and
 * compares.
 */
final class BackgroundTrial {
  private static final long POLL_MILLIS = 250;
  private static final int ONE_EXPIRING_TOKEN_IN = 2;

  /** The findings that time may cure. */
  private static final List<BackgroundFinding> PENDING =
      List.of(
          BackgroundFinding.LEFT_UNKNOWN,
          BackgroundFinding.EVENT_MISSING,
          BackgroundFinding.BOOKS_DIFFER);

  private final ChaosSettings settings;
  private final GatewayGroup gateways;
  private final BookingReceiver receiver;
  private final ProviderAccount account;
  private final String accountName;
  private final ProgressLog progress;
  private final ReceiverBooks books;
  private final Map<BackgroundFinding, Set<String>> found = new EnumMap<>(BackgroundFinding.class);
  private Map<String, OnlyTry> tries = Map.of();
  private Map<String, RecoveryTimes> settledAfter = Map.of();
  private BackgroundResult.@Nullable LongOutage outage;

  BackgroundTrial(
      ChaosSettings settings,
      GatewayGroup gateways,
      BookingReceiver receiver,
      ProviderAccount account,
      String accountName,
      ProgressLog progress) {
    this.settings = settings;
    this.gateways = gateways;
    this.receiver = receiver;
    this.account = account;
    this.accountName = accountName;
    this.progress = progress;
    this.books = receiver.books(accountName);
  }

  /**
   * Runs a round with callers that give up, and compares before any of them has come back.
   *
   * @param underFaults runs the round
   */
  List<FaultInjector.Injection> run(
      Round round, Supplier<List<FaultInjector.Injection>> underFaults) {
    round.giveUpAfterOneTry(settings.giveUpPercent());
    account.expireTokensOf(paymentsWithExpiringTokens(round));
    List<FaultInjector.Injection> injections = new ArrayList<>();
    Runnable work =
        () -> {
          injections.addAll(underFaults.get());
          account.stopFaults();
          tries = round.onlyTries();
          progress.say("the callers have left; waiting for the worker");
          await(tries, List.of(BackgroundFinding.LEFT_UNKNOWN), 0);
        };
    receiver.failSomeDeliveries(true);
    if (settings.receiverDownSeconds() > 0) {
      runInLongOutage(work);
    } else {
      work.run();
      compare(tries, 0);
    }
    receiver.failSomeDeliveries(false);
    settledAfter = RecoveryTimes.untilSettled(tries, injections, books);
    return injections;
  }

  /** The books must also follow what the callers that came back have changed. */
  void compareAgain() {
    compare(Map.of(), 0);
  }

  Map<BackgroundFinding, Set<String>> findings() {
    return found;
  }

  @Nullable OnlyTry onlyTry(String reference) {
    return tries.get(reference);
  }

  List<BookedEvent> events(String reference) {
    return books.of(reference);
  }

  BackgroundResult result() {
    Map<String, Integer> counts = new LinkedHashMap<>();
    found.forEach(
        (finding, references) -> counts.put(EnumNames.snakeCase(finding), references.size()));
    return new BackgroundResult(
        tries.size(),
        (int) tries.values().stream().filter(only -> only.reply().deniesAction()).count(),
        counts,
        settledAfter,
        books.counts(),
        receiver.invalidDeliveries(),
        outage);
  }

  /** Only callers that wait for their answer, so that the 401 has somebody to be relayed to. */
  private Set<String> paymentsWithExpiringTokens(Round round) {
    return round.jobs().stream()
        .map(job -> job.action)
        .filter(action -> action.provider() == ProviderKind.BANK)
        .filter(
            action -> CallerHabit.draw(action, settings.giveUpPercent()) == CallerHabit.GIVES_UP)
        .map(PlannedAction::reference)
        .filter(reference -> reference.hashCode() % ONE_EXPIRING_TOKEN_IN == 0)
        .collect(Collectors.toSet());
  }

  /** Every event of the work is owed while the receiver is down, and before the gateways die. */
  private void runInLongOutage(Runnable work) {
    long start = System.currentTimeMillis();
    long leastMillis = TimeUnit.SECONDS.toMillis(settings.receiverDownSeconds());
    progress.say("the receiver is down for at least " + settings.receiverDownSeconds() + " s");
    receiver.downDuring(
        () -> {
          work.run();
          sleepUntil(start + leastMillis / 2);
          progress.say("killing every gateway");
          gateways.restartAll();
          sleepUntil(start + leastMillis);
        });
    long end = System.currentTimeMillis();
    progress.say("the receiver is back");
    // A sender that backs off may stay away for as long again.
    compare(tries, end - start);
    outage = new BackgroundResult.LongOutage(end - start, System.currentTimeMillis() - end);
  }

  private static void sleepUntil(long millis) {
    Sleep.millis(Math.max(0, millis - System.currentTimeMillis()));
  }

  private void compare(Map<String, OnlyTry> unrepeated, long extraMillis) {
    progress.say("waiting for the events");
    BackgroundComparison comparison = await(unrepeated, PENDING, extraMillis);
    for (BackgroundFinding finding : BackgroundFinding.values()) {
      found.computeIfAbsent(finding, any -> new TreeSet<>()).addAll(comparison.under(finding));
    }
  }

  /** Returns when no attempt is under way and these findings are gone, or have stopped going. */
  private BackgroundComparison await(
      Map<String, OnlyTry> unrepeated, List<BackgroundFinding> pending, long extraMillis) {
    long patienceMillis = TimeUnit.SECONDS.toMillis(Timings.STALL_SECONDS) + extraMillis;
    long deadline = 0;
    int fewest = Integer.MAX_VALUE;
    boolean wasClear = false;
    while (true) {
      BackgroundComparison comparison =
          new BackgroundComparison(
              account.ledger(), unrepeated, gateways.list("unknown", accountName), books);
      int open =
          gateways.list("in_flight", accountName).size()
              + pending.stream().mapToInt(finding -> comparison.under(finding).size()).sum();
      if (open < fewest) {
        fewest = open;
        deadline = System.currentTimeMillis() + patienceMillis;
      }
      // Twice in a row, since a record that changes state between the two lists is in neither.
      if ((open == 0 && wasClear) || System.currentTimeMillis() > deadline) {
        return comparison;
      }
      wasClear = open == 0;
      Sleep.millis(POLL_MILLIS);
    }
  }
}
