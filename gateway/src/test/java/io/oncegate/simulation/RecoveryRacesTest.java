package io.oncegate.simulation;

import static io.oncegate.core.SampleRequest.LEASE;
import static io.oncegate.core.SampleRequest.RESPONSE;
import static io.oncegate.core.SampleRequest.SETTLE;
import static io.oncegate.core.SampleRequest.WINDOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.SampleRequest;
import io.oncegate.core.decision.RequestDecider;
import io.oncegate.core.policy.OnUnknown;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.State;
import io.oncegate.simulation.RaceFixture.Heard;
import io.oncegate.simulation.SimulatedProvider.Course;
import io.oncegate.simulation.SimulatedProvider.Fate;
import io.oncegate.simulation.SimulatedStore.Trip;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The races around resends and lookups, each played in the one order that is dangerous. */
class RecoveryRacesTest {
  private final RaceFixture bank = new RaceFixture(OnUnknown.RESEND);
  private final RaceFixture courier = new RaceFixture(OnUnknown.LOOKUP);

  @Test
  void aLostAnswerIsRecoveredWithinTheSameRequest() {
    bank.script(Fate.ANSWER_LOST);
    courier.provider.script.add(new Course(Fate.ANSWER_LOST, 1, 5, 20));

    assertThat(bank.send(bank.a, 500).text()).isEqualTo("201 recovered");
    assertThat(courier.send(courier.a, 500).text()).isEqualTo("201 recovered");
    assertThat(bank.effects()).hasSize(1);
    assertThat(courier.effects()).hasSize(1);
  }

  @Test
  void aRefusedResendReleasesNothing() {
    bank.script(Fate.ANSWER_LOST, Fate.THROTTLED);

    assertThat(bank.send(bank.a, 500).text()).isEqualTo("429 unknown");

    assertThat(bank.state()).isInstanceOf(State.Unknown.class);
  }

  @Test
  void aResendThatCannotConnectIsNeverReportedAsNotSentAndIsBounded() {
    bank.script(
        Fate.ANSWER_LOST, Fate.UNREACHABLE, Fate.UNREACHABLE, Fate.UNREACHABLE, Fate.UNREACHABLE);

    assertThat(bank.send(bank.a, 10_000).text()).isEqualTo("504 outcome_unknown");

    assertThat(bank.provider.script).hasSize(5 - RequestDecider.MAX_SENDS);
    assertThat(bank.state()).isInstanceOf(State.Unknown.class);
  }

  @Test
  void aStoreThatFailsBeforeTheResendDoesNotMakeTheRequestLookUnsent() {
    bank.script(Fate.ANSWER_LOST);
    Heard heard = bank.send(bank.a, 20);
    assertThat(bank.state()).isInstanceOf(State.Unknown.class);
    bank.store.trips = () -> new Trip(SimulatedStore.NEVER, 0);
    bank.timeline.run(1_000);

    assertThat(heard.text()).isEqualTo("504 outcome_unknown");
    assertThat(bank.effects()).hasSize(1);
  }

  @Test
  void onlyASuccessCompletesARecordThatIsInDoubt() {
    bank.script(Fate.REQUEST_LOST);

    assertThat(bank.send(bank.a, SampleRequest.of("bill", SimulatedProvider.DECLINED), 500).text())
        .isEqualTo("402 unknown");

    assertThat(bank.send(bank.a, 500).text()).isEqualTo("422 key_reused");
  }

  @ParameterizedTest
  @CsvSource({"THROTTLED, 429", "FAILS_BEFORE_ACTING, 503", "ANSWERED, 402"})
  void aResponseThatProvesNothingSaysSoEvenWhenTheStoreFails(Fate fate, int status) {
    bank.provider.script.addAll(List.of(Course.of(Fate.REQUEST_LOST), new Course(fate, 1, 5, 200)));
    Heard heard = bank.send(bank.a, SampleRequest.of("bill", SimulatedProvider.DECLINED), 200);
    assertThat(bank.provider.calls).hasSize(2);
    bank.store.trips = () -> new Trip(SimulatedStore.NEVER, 0);
    bank.timeline.run(1_000);

    assertThat(heard.text()).isEqualTo(status + " unknown");
  }

  @Test
  void aWokenOwnersReleaseLeavesTheNewOwnersClaimAlone() {
    bank.provider.script.addAll(
        List.of(Course.of(Fate.THROTTLED), new Course(Fate.ANSWERED, 1, 5, 800)));
    bank.send(bank.a, 5);
    bank.a.pause(LEASE + 300);
    bank.timeline.run(LEASE + 100);
    Heard second = bank.send(bank.b, 500);

    assertThat(bank.state()).isInstanceOf(State.InFlight.class);
    bank.timeline.run(500);
    assertThat(second.text()).isEqualTo("201 recovered");
  }

  @Test
  void noResendStartsOnceItCouldOutlastTheProvidersWindow() {
    bank.script(Fate.FAILS_AFTER_ACTING);
    bank.send(bank.a, WINDOW - RESPONSE);

    assertThat(bank.send(bank.b, 500).text()).isEqualTo("500 unknown");
    assertThat(bank.provider.calls).hasSize(1);
    assertThat(bank.record().history())
        .noneMatch(entry -> entry.type() == HistoryEntry.Type.RESENT);
  }

  @Test
  void aResendThatIsSlowToConnectIsDroppedAtTheEndOfTheWindow() {
    bank.provider.script.addAll(
        List.of(Course.of(Fate.FAILS_AFTER_ACTING), new Course(Fate.ANSWERED, 500, 900, 5)));
    bank.send(bank.a, WINDOW - RESPONSE - 100);

    bank.send(bank.b, 5_000);

    assertThat(bank.effects()).hasSize(1);
  }

  @Test
  void absenceCountsOnlyAfterSettle() {
    courier.provider.searchLagMillis = SETTLE - 100;
    courier.script(Fate.ANSWER_LOST);

    assertThat(courier.send(courier.a, SETTLE - 300).text()).isEqualTo("503 outcome_pending");
    assertThat(courier.send(courier.b, 300).text()).isEqualTo("503 outcome_pending");
    assertThat(courier.send(courier.b, 100).text()).isEqualTo("201 recovered");
    assertThat(courier.effects()).hasSize(1);
  }

  @Test
  void absenceFromALookupThatBeganBeforeSettleDoesNotCountHoweverLateItArrives() {
    courier.provider.searchLagMillis = SETTLE - 100;
    courier.script(Fate.ANSWER_LOST);
    courier.send(courier.a, SETTLE - 300);
    courier.provider.script.add(new Course(Fate.ANSWERED, 1, 5, 900));

    assertThat(courier.send(courier.b, 2_000).text()).isEqualTo("503 outcome_pending");
    assertThat(courier.effects()).hasSize(1);
  }

  @Test
  void absenceAfterSettleSends() {
    courier.script(Fate.REQUEST_LOST);
    courier.send(courier.a, SETTLE + 100);

    assertThat(courier.send(courier.b, 100).text()).isEqualTo("201 recovered");
    assertThat(courier.effects()).hasSize(1);
  }

  @Test
  void manyRetriesShareOneLookup() {
    courier.script(Fate.FAILS_BEFORE_ACTING);
    courier.send(courier.a, 100);
    courier.provider.script.add(new Course(Fate.ANSWERED, 1, 5, 400));
    List<Heard> retries = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      retries.add(courier.send(i % 2 == 0 ? courier.a : courier.b, 10));
    }
    courier.timeline.run(1_000);

    assertThat(retries).extracting(Heard::text).containsOnly("503 outcome_pending");
    assertThat(courier.provider.calls("GET")).isEqualTo(1);
  }

  @Test
  void anInconclusiveLookupBeforeTheFirstSendSendsNothingAndHoldsNothing() {
    RaceFixture careful =
        new RaceFixture(
            SampleRequest.policy(OnUnknown.LOOKUP, new SampleRequest.Search(true, true)), 0);
    careful.script(Fate.FAILS_BEFORE_ACTING);

    assertThat(careful.send(careful.a, 100).text()).isEqualTo("503 outcome_pending");
    assertThat(careful.provider.calls("POST")).isZero();
    assertThat(careful.send(careful.b, 100).text()).isEqualTo("201 stored");
  }

  @Test
  void atLeastOnceSendsOnTheNextRetryAndNotBefore() {
    RaceFixture mail = new RaceFixture(OnUnknown.RETRY);
    mail.script(Fate.ANSWER_LOST);

    assertThat(mail.send(mail.a, 5_000).text()).isEqualTo("504 outcome_unknown");
    assertThat(mail.effects()).hasSize(1);
    assertThat(mail.send(mail.b, 100).text()).isEqualTo("201 stored");
    assertThat(mail.effects()).hasSize(2);
  }

  @Test
  void theBreakerPausesNewKeysButNotReplaysUntilOneProbeSucceeds() {
    RaceFixture mail = new RaceFixture(SampleRequest.policy(OnUnknown.HOLD), 2);
    mail.send(mail.a, 100);
    mail.script(Fate.ANSWER_LOST, Fate.FAILS_BEFORE_ACTING);
    mail.send(mail.a, SampleRequest.of("first", "pay"), 100);
    mail.send(mail.a, SampleRequest.of("second", "pay"), 100);

    assertThat(mail.send(mail.a, SampleRequest.of("third", "pay"), 100).text())
        .isEqualTo("503 upstream_paused");
    assertThat(mail.send(mail.a, 2_000).text()).isEqualTo("201 replayed");

    mail.provider.script.add(new Course(Fate.ANSWERED, 1, 5, 300));
    Heard probe = mail.send(mail.a, SampleRequest.of("third", "pay"), 100);
    assertThat(mail.send(mail.a, SampleRequest.of("fourth", "pay"), 300).text())
        .isEqualTo("503 upstream_paused");
    assertThat(probe.text()).isEqualTo("201 stored");
    assertThat(mail.send(mail.a, SampleRequest.of("fourth", "pay"), 100).text())
        .isEqualTo("201 stored");
  }

  @Test
  void aResendAsksFirstIfTheOwnerDiedDuringItsLookupBeforeTheFirstSend() {
    RaceFixture race =
        new RaceFixture(
            SampleRequest.policy(OnUnknown.RESEND, new SampleRequest.Search(true, true)), 0);
    race.send(race.a, 50);
    // The action is older than the gateway's memory, and than the provider's of its key.
    race.timeline.run(2 * SampleRequest.WINDOW);
    race.store.records.clear();
    race.send(race.a, 4);
    race.a.kill();
    race.timeline.run(2 * SampleRequest.LEASE);

    assertThat(race.send(race.b, 100).text()).isEqualTo("201 recovered");
    assertThat(race.effects()).hasSize(1);
  }
}
