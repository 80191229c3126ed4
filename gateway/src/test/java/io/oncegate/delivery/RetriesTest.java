package io.oncegate.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.message.Outcome;
import io.oncegate.spi.DeliveryListener.Result;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** When events are tried, with receivers, stores and instances that fail. */
class RetriesTest extends DeliveryFixture {
  static Stream<Outcome> failures() {
    return Stream.of(UNREACHABLE, SILENCE, answer(503), answer(500), answer(404), answer(307));
  }

  @Test
  void twoInstancesDeliverABacklogOnceAndAFewAtATime() {
    List<String> ids = owe("app", 2_000);
    start(app);
    start(app);
    time.run(SECOND);

    assertThat(app.accepted).hasSameSizeAs(ids);
    assertThat(Set.copyOf(app.accepted)).isEqualTo(Set.copyOf(ids));
    assertThat(app.mostAtOnce).isEqualTo(2 * Throttle.MAX_POSTS);
    assertThat(outbox.size()).isZero();
  }

  @ParameterizedTest
  @MethodSource("failures")
  void everyEventArrivesWithinAMinuteOfTheEndOfAnOutage(Outcome failure) {
    app.always(failure);
    start(app);
    for (int minute = 0; minute < 10; minute++) {
      owe("app", 20);
      time.run(MINUTE);
    }
    assertThat(outbox.size()).isEqualTo(200);

    app.always(answer(200));
    time.run(MINUTE + 2 * SECOND);

    assertThat(app.accepted).hasSize(200);
    assertThat(outbox.size()).isZero();
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aDeadReceiverIsOnlyProbedHoweverMuchItIsOwed(Outcome failure) {
    app.always(failure);
    owe("app", 2_000);
    start(app);
    time.run(2 * MINUTE);
    app.tries.clear();
    outbox.calls = 0;

    time.run(10 * MINUTE);

    int most = Failure.of(failure, 0).kind() == Failure.Kind.REFUSED ? 600 : 20;
    assertThat(app.tries).hasSizeBetween(10, most);
    assertThat(outbox.calls).isLessThan(2 * most + 20);
  }

  static Stream<Outcome> refusals() {
    return Stream.of(SILENCE, answer(400), answer(502), answer(503, "Retry-After", "3600"));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void eventsThatAreAlwaysRefusedHoldUpNoOthers(Outcome refusal) {
    List<String> refused = owe("app", 3);
    app.answers = id -> refused.contains(id) ? refusal : answer(204);
    start(app);

    for (int i = 0; i < 10; i++) {
      time.run(47 * SECOND);
      List<String> fresh = owe("app", 1);
      time.run(300);
      assertThat(app.accepted).containsAll(fresh);
    }
    assertThat(outbox.size()).isEqualTo(3);
  }

  @Test
  void aBurstOfRefusedEventsDelaysOthersOnlyOnce() {
    List<String> refused = owe("app", 100);
    app.answers = id -> refused.contains(id) ? answer(422) : answer(204);
    start(app);
    time.run(100);
    List<String> behind = owe("app", 1);
    time.run(2 * MINUTE);
    assertThat(app.accepted).isEqualTo(behind);

    time.run(5 * MINUTE);
    List<String> later = owe("app", 1);
    time.run(300);
    assertThat(app.accepted).containsAll(later);
  }

  @Test
  void anEventIsTriedEverMoreRarelyWithTheSameIdAndBytes() {
    long owedAt = time.now();
    String id = owe("app", 1).get(0);
    app.always(answer(500));
    start(app);
    time.run(HOUR);

    assertThat(app.tries).extracting(Try::id).containsOnly(id);
    assertThat(app.tries).extracting(Try::body).containsOnly(app.tries.get(0).body());
    assertThat(app.tries).filteredOn(each -> each.at() < owedAt + MINUTE).hasSizeBetween(15, 35);
    assertThat(app.tries)
        .filteredOn(each -> each.at() > owedAt + 30 * MINUTE)
        .hasSizeBetween(6, 10);
  }

  @Test
  void anEventIsTriedEveryQuarterOfAnHourUntilItIsThreeDaysOld() {
    owe("app", 1, "bank", 3 * DAY - HOUR);
    app.always(answer(500));
    start(app);
    time.run(HOUR - SECOND);
    assertThat(app.tries).hasSizeBetween(4, 5);
    assertThat(givenUp).isEmpty();

    time.run(16 * MINUTE);
    assertThat(givenUp).containsExactly("app");
    assertThat(outbox.size()).isZero();
  }

  @Test
  void anEventWaitsForItsRetryAfter() {
    owe("app", 1);
    app.always(answer(429, "Retry-After", "300"));
    start(app);
    time.run(5 * MINUTE);
    assertThat(app.tries).hasSize(1);

    time.run(SECOND);
    assertThat(app.tries).hasSize(2);
  }

  @Test
  void aPausedReceiverIsNotProbedBeforeItsRetryAfter() {
    owe("app", 500);
    app.always(answer(429, "Retry-After", "50"));
    start(app);
    time.run(SECOND);
    int before = app.tries.size();

    time.run(49 * SECOND);
    assertThat(app.tries).hasSize(before);
    time.run(SECOND);
    assertThat(app.tries).hasSize(before + 1);
  }

  @Test
  void aDeadReceiversOldEventsAreGivenUpFasterThanItIsProbed() {
    owe("app", 200, "bank", 3 * DAY - 20 * MINUTE);
    owe("app", 100, "bank", DAY);
    app.always(UNREACHABLE);
    start(app);
    time.run(19 * MINUTE);
    assertThat(givenUp).isEmpty();

    time.run(2 * MINUTE);
    assertThat(givenUp).hasSizeGreaterThan(50);
    time.run(HOUR);
    assertThat(givenUp).hasSize(200);
    assertThat(outbox.size()).isEqualTo(100);
  }

  @Test
  void afterDaysWithoutAGatewayAReceiverThatStartsLaterGetsItsEvents() {
    owe("app", 100, "bank", 5 * DAY);
    app.always(UNREACHABLE);
    start(app);
    time.run(5 * MINUTE);
    app.always(answer(200));
    time.run(16 * MINUTE);

    assertThat(app.accepted).hasSize(100);
    assertThat(givenUp).isEmpty();
  }

  @Test
  void aSilentReceiverDoesNotDelayAnother() {
    App silent = new App("silent", Set.of());
    silent.always(SILENCE);
    owe("silent", 200);
    owe("app", 200);
    start(silent, app);
    time.run(200);

    assertThat(app.accepted).hasSize(200);
  }

  @Test
  void whatAKilledInstanceHadTakenIsSentAfterItsLease() {
    List<String> ids = owe("app", 1);
    app.always(SILENCE);
    Instance first = start(app);
    time.run(100);
    first.killed = true;
    app.always(answer(200));
    start(app);

    time.run(29 * SECOND);
    assertThat(app.accepted).isEmpty();
    time.run(2 * SECOND);
    assertThat(app.accepted).isEqualTo(ids);
  }

  @Test
  void anEventWhoseRemovalFailedIsSentAgainUnderItsId() {
    String id = owe("app", 1).get(0);
    start(app);
    time.run(10);
    outbox.reachable = false;
    time.run(MINUTE);
    outbox.reachable = true;
    time.run(SECOND);

    assertThat(app.accepted).containsExactly(id, id);
    assertThat(outbox.size()).isZero();
  }

  @Test
  void anUnreadableEventWaitsForItsKeyUntilItIsThreeDaysOld() {
    List<String> young = owe("app", 1);
    owe("app", 1, "bank", 3 * DAY - HOUR);
    outbox.decrypts = false;
    start(app);
    time.run(59 * MINUTE);
    assertThat(outbox.size()).isEqualTo(2);
    time.run(17 * MINUTE);
    assertThat(givenUp).hasSize(1);
    assertThat(results).containsExactly(Result.UNREADABLE);

    outbox.decrypts = true;
    time.run(8 * MINUTE);
    assertThat(app.accepted).isEqualTo(young);
  }

  @Test
  void aStoreThatHasNotBeenCheckedIsLeftAlone() {
    storeIsChecked = false;
    owe("app", 1);
    start(app);
    time.run(5 * MINUTE);
    assertThat(outbox.calls).isZero();

    storeIsChecked = true;
    time.run(SECOND);
    assertThat(app.accepted).hasSize(1);
  }
}
