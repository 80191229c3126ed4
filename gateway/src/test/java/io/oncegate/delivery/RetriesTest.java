package io.oncegate.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.message.Outcome;
import io.oncegate.spi.DeliveryListener.PostResult;
import io.oncegate.spi.ReceiverClient;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When events are tried, with receivers, stores and instances that fail. */
class RetriesTest extends DeliveryFixture {
  static Stream<Outcome> failures() {
    return Stream.of(UNREACHABLE, SILENCE, answer(503), answer(500), answer(307));
  }

  @Test
  void twoInstancesDeliverABacklogOnceAndAFewAtATime() {
    List<String> ids = owe("app", 500);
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
      owe("app", 3);
      time.run(MINUTE);
    }
    assertThat(outbox.size()).isEqualTo(30);

    app.always(answer(200));
    time.run(MINUTE + 2 * SECOND + (failure.equals(SILENCE) ? ReceiverClient.TIMEOUT_MILLIS : 0));

    assertThat(app.accepted).hasSize(30);
    assertThat(outbox.size()).isZero();
  }

  static Stream<Outcome> outages() {
    return Stream.of(UNREACHABLE, SILENCE, answer(503));
  }

  @ParameterizedTest
  @MethodSource("outages")
  void aDeadReceiverIsOnlyProbedHoweverMuchItIsOwed(Outcome failure) {
    app.always(failure);
    owe("app", 500);
    start(app);
    time.run(MINUTE);
    app.tries.clear();
    outbox.calls = 0;

    time.run(2 * MINUTE);

    assertThat(app.tries).hasSizeBetween(90, 120);
    assertThat(outbox.calls).isLessThan(250);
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

  @ParameterizedTest
  @ValueSource(ints = {400, 404, 500})
  void aStreamOfRefusedEventsDelaysNoOthers(int status) {
    Set<String> wanted = new HashSet<>();
    app.answers = id -> answer(wanted.contains(id) ? 204 : status);
    start(app);

    for (int round = 0; round < 5; round++) {
      owe("app", 100);
      time.run(1);
      wanted.addAll(owe("app", 1));
      time.run(500);
      assertThat(app.accepted).containsAll(wanted);
    }
  }

  @Test
  void eventsThatMakeTheReceiverHangDelayOthersByASecondEach() {
    List<String> hanging = owe("app", 20);
    app.answers = id -> hanging.contains(id) ? SILENCE : answer(204);
    start(app);
    time.run(20 * SECOND);

    List<String> behind = owe("app", 1);
    time.run(25 * SECOND);

    assertThat(app.accepted).isEqualTo(behind);
  }

  @Test
  void aLargeBacklogThatIsRefusedIsTriedMoreRarelyAndArrivesWithinItsAge() {
    app.always(answer(500));
    owe("app", 1_500);
    start(app);
    time.run(MINUTE);
    // By their age alone, each would have had 27 tries.
    assertThat(app.tries.size()).isBetween(1_500, 7 * 1_500);

    app.always(answer(200));
    time.run(MINUTE);

    assertThat(outbox.size()).isZero();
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
    owe("app", 900, "bank", 3 * DAY - 11 * MINUTE);
    owe("app", 10, "bank", DAY);
    app.always(UNREACHABLE);
    start(app);
    time.run(11 * MINUTE - SECOND);
    assertThat(givenUp).isEmpty();

    time.run(10 * SECOND);
    assertThat(givenUp).hasSizeGreaterThan(100);
    time.run(16 * MINUTE);
    assertThat(givenUp).hasSize(900);
    assertThat(outbox.size()).isEqualTo(10);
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
    assertThat(results).containsExactly(PostResult.UNREADABLE);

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
