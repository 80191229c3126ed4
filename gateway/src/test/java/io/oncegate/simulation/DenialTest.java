package io.oncegate.simulation;

import static io.oncegate.core.SampleRequest.LEASE;
import static io.oncegate.core.SampleRequest.policy;
import static io.oncegate.simulation.SimulatedStore.NEVER;
import static io.oncegate.simulation.WorkerFixture.ASKS;
import static io.oncegate.simulation.WorkerFixture.BILL;
import static io.oncegate.simulation.WorkerFixture.RESENDS;
import static io.oncegate.simulation.WorkerFixture.RESEND_FOR;
import static io.oncegate.simulation.WorkerFixture.background;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.SampleRequest;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.message.Stall;
import io.oncegate.core.policy.Matchers;
import io.oncegate.core.policy.OnUnknown;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.policy.ResponseList;
import io.oncegate.core.policy.ResponseRules;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.Pointer;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.State;
import io.oncegate.simulation.SimulatedProvider.Course;
import io.oncegate.simulation.SimulatedProvider.Fate;
import io.oncegate.simulation.SimulatedStore.Trip;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The worker's fourth rule: whoever was told that nothing happened is never overruled. */
class DenialTest {
  private static final String PENDING = "503 outcome_pending";
  private static final Trip QUICK = new Trip(1, 1);
  private static final Trip LOST = new Trip(NEVER, 0);
  private static final BearerRequest DECLINED =
      BearerRequest.of("bill", SimulatedProvider.DECLINED, "first");

  private final List<ConditionalWrite> writes = new ArrayList<>();
  private WorkerFixture race = start(RESENDS);

  private WorkerFixture start(Policy policy) {
    WorkerFixture fixture = new WorkerFixture(policy);
    fixture.store.onWrite = (before, write) -> writes.add(write);
    fixture.startWorker();
    return fixture;
  }

  /** A route whose matchers make this of every response. */
  private static Policy matching(Matchers.Matches matches) {
    ResponseRules rules = SampleRequest.responses(ResponseRules.Selector.NONE, any -> matches);
    return background(policy(OnUnknown.RESEND, null, rules), RESEND_FOR);
  }

  private void answerIs(Response response) {
    KeyRecord record = race.record();
    State.Completed done = (State.Completed) record.state();
    race.store.records.put(record.id(), record.withState(done.withResponse(response)));
  }

  private void assertConfirmedAndNeverDone() {
    assertThat(writes.get(writes.size() - 1).mustBeDurable()).as("waits for the replicas").isTrue();
    race.front.kill();
    race.provider.expiredTokens.clear();
    race.timeline.run(2 * RESEND_FOR);
    assertThat(race.effects()).isEmpty();
  }

  private void assertTheWorkerFinishes() {
    race.front.kill();
    race.timeline.run(10_000);
    assertThat(race.effects()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"UNREACHABLE, 502 upstream_unreachable", "THROTTLED, 429 released"})
  void aReleaseIsToldOnceItWouldSurviveAFailover(Fate fate, String heard) {
    race.script(fate);
    assertThat(race.send(50).text()).isEqualTo(heard);
    assertConfirmedAndNeverDone();
  }

  @ParameterizedTest
  @EnumSource(names = {"UNREACHABLE", "THROTTLED"})
  void aReleaseThatTheStoreDoesNotConfirmIsPending(Fate fate) {
    race.script(fate);
    race.front.store.script.addAll(List.of(QUICK, LOST, LOST, LOST));
    assertThat(race.send(400).text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void aRefusalThatTheStoreDoesNotConfirmIsPendingButASuccessIsRelayed() {
    race.front.store.script.addAll(List.of(QUICK, LOST));
    assertThat(race.send(race.front, DECLINED, 320).text()).isEqualTo(PENDING);

    race = start(RESENDS);
    race.front.store.script.addAll(List.of(QUICK, LOST));
    assertThat(race.send(320).text()).isEqualTo("201 unrecorded");
  }

  @Test
  void aClaimWhoseReplyIsLostIsPending() {
    race.front.store.script.addAll(List.of(new Trip(1, NEVER), LOST, LOST));
    assertThat(race.send(400).text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void anOwnerThatWakesAfterTheWorkersResendDoesNotRelayItsOwn429() {
    race.provider.script.addAll(
        List.of(new Course(Fate.THROTTLED, 1, 5, 50), Course.of(Fate.FAILS_AFTER_ACTING)));
    race.always(Fate.FAILS_BEFORE_ACTING);
    RaceFixture.Heard heard = race.send(20);
    race.front.pause(LEASE + 1_600);
    race.timeline.run(LEASE + 2_000);

    assertThat(race.effects()).hasSize(1);
    assertThat(heard.text()).isIn(PENDING, "504 outcome_unknown");
  }

  @Test
  void aResendsRefusalIsNotRelayedAndTheWorkerGoesOn() {
    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    race.provider.retryAfter = "3";
    race.script(Fate.THROTTLED);
    RaceFixture.Heard heard = race.send(300);

    assertThat(heard.text()).isEqualTo(PENDING);
    assertThat(((Answer.Failure) heard.answer).retryAfterMillis()).isEqualTo(3_000);
    assertTheWorkerFinishes();
  }

  @Test
  void a401IsRelayedAndEndsTheResendsForGood() {
    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    race.provider.expiredTokens.add("first");
    assertThat(race.send(300).text()).isEqualTo("401 unknown");
    assertThat(writes.get(writes.size() - 1).mustBeDurable()).isTrue();
    assertThat(race.stall()).isEqualTo(Stall.CALLER_REFUSED);

    race.script(Fate.FAILS_BEFORE_ACTING);
    race.send(race.front, BearerRequest.of("bill", "pay", "second"), 2 * RESEND_FOR);
    assertThat(race.effects()).isEmpty();
  }

  @Test
  void a401WhoseEndOfTheResendsIsNotConfirmedIsPending() {
    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    race.timeline.run(200);
    race.provider.expiredTokens.add("first");
    race.front.store.script.addAll(List.of(QUICK, QUICK, LOST));
    assertThat(race.send(320).text()).isEqualTo(PENDING);
  }

  @Test
  void aRetryThatCannotReachTheStoreIsPending() {
    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    Node full = new Node(race.timeline, race.store, race.provider, 0, 0);
    full.store.script.addAll(List.of(LOST, LOST));
    assertThat(race.send(full, BILL, 700).text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void anOverloadedGatewaySaysSoOnlyOfAKeyThatTheWorkerWillNotSend() {
    Node full = new Node(race.timeline, race.store, race.provider, 0, 0);
    assertThat(race.send(full, BILL, 50).text()).isEqualTo("503 overloaded");
    assertThat(race.store.durableReads).isEqualTo(1);

    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    assertThat(race.send(full, BILL, 300).text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void aStoreThatHasLostRecordsConfirmsNothing() {
    race.store.intactSince = Long.MAX_VALUE;
    Node full = new Node(race.timeline, race.store, race.provider, 0, 0);
    assertThat(race.send(full, BILL, 50).text()).isEqualTo(PENDING);
  }

  @Test
  void aRefusalIsReplayedOnceItWouldSurviveAFailover() {
    assertThat(race.send(race.front, DECLINED, 50).text()).isEqualTo("402 stored");
    assertThat(race.send(race.front, DECLINED, 50).text()).isEqualTo("402 replayed");
    race.front.store.script.addAll(List.of(QUICK, LOST));
    assertThat(race.send(race.front, DECLINED, 400).text()).isEqualTo(PENDING);
  }

  @Test
  void aRefusalInA2xxIsReplayedOnlyOnceItWouldSurviveAFailover() {
    race = start(matching(new Matchers.Matches(Set.of(ResponseList.REJECTED), Set.of())));
    assertThat(race.send(50).text()).isEqualTo("201 stored");
    assertThat(race.send(50).text()).isEqualTo("201 replayed");
    race.front.store.script.addAll(List.of(QUICK, LOST));
    assertThat(race.send(400).text()).isEqualTo(PENDING);
  }

  @Test
  void theStatusOfARefusalThatWasTooLargeToKeepIsToldOnlyOnceItWouldSurviveAFailover() {
    race.send(50);
    answerIs(Response.oversized(402, Headers.NONE));
    assertThat(race.send(50).text()).isEqualTo("502 response_not_kept");
    race.front.store.script.addAll(List.of(QUICK, LOST));
    assertThat(race.send(400).text()).isEqualTo(PENDING);
  }

  @Test
  void aRefusalThatAFailoverHasReplacedByASuccessIsNotReplayed() {
    race.send(50);
    Response receipt = race.effects().get(0);
    answerIs(SampleRequest.response(402, SimulatedProvider.DECLINED));
    race.front.store.script.add(new Trip(1, 200));
    RaceFixture.Heard heard = race.send(100);
    answerIs(receipt);
    race.timeline.run(200);
    assertThat(heard.text()).isEqualTo(PENDING);
  }

  @Test
  void aSuccessIsReplayedWithoutWaitingForTheReplicas() {
    race.send(50);
    assertThat(race.send(50).text()).isEqualTo("201 replayed");
    assertThat(race.store.durableReads).isZero();
  }

  @Test
  void a429ThatAMatcherCannotReadIsNotRelayed() {
    race = start(matching(new Matchers.Matches(Set.of(), Set.of(ResponseList.REPLAYED))));
    race.script(Fate.THROTTLED);
    assertThat(race.send(50).text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void aRedirectThatIsNotFollowedIsNotRelayed() {
    race.script(Fate.REDIRECTED, Fate.REDIRECTED);
    assertThat(race.send(50).text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void aRequestWhoseRecordIsUnderOtherSettingsIsPending() {
    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    BearerRequest unmoved = BearerRequest.of("the bill's former key", "pay", "first");
    RecordId id = unmoved.recordKey().id();
    race.store.records.put(
        id, new Pointer(id, 1, race.record().id(), Bytes.utf8("new"), Long.MAX_VALUE, Bytes.EMPTY));

    assertThat(race.send(race.front, unmoved, 50).text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void aLookups401BeforeTheFirstSendIsRelayedOnlyOnceTheClaimIsUndone() {
    Policy asksFirst =
        background(policy(OnUnknown.RESEND, new SampleRequest.Search(true, true)), RESEND_FOR);
    race = start(asksFirst);
    race.provider.expiredTokens.add("first");
    assertThat(race.send(50).text()).isEqualTo("401 unknown");
    assertConfirmedAndNeverDone();

    race = start(asksFirst);
    race.provider.expiredTokens.add("first");
    race.front.store.script.addAll(List.of(QUICK, LOST));
    assertThat(race.send(320).text()).isEqualTo(PENDING);
  }

  @Test
  void anInstanceWithoutResendForObeysTheRecord() {
    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    race.script(Fate.THROTTLED);
    RaceFixture.Heard heard = new RaceFixture.Heard();
    race.front.receive(BILL.under(policy(OnUnknown.RESEND)), answer -> heard.answer = answer);
    race.timeline.run(300);

    assertThat(heard.text()).isEqualTo(PENDING);
    assertTheWorkerFinishes();
  }

  @Test
  void aRecordFromBeforeResendForIsNeverResent() {
    race = start(WorkerFixture.RESENDS_THEN_ASKS);
    race.script(Fate.FAILS_BEFORE_ACTING, Fate.THROTTLED, Fate.FAILS_BEFORE_ACTING);
    RaceFixture.Heard heard = new RaceFixture.Heard();
    for (int i = 0; i < 2; i++) {
      race.front.receive(BILL.under(policy(OnUnknown.RESEND)), answer -> heard.answer = answer);
      race.timeline.run(500);
    }
    assertThat(heard.text()).isEqualTo("429 unknown");
    race.send(RESEND_FOR);

    assertThat(race.effects()).isEmpty();
    assertThat(race.record().state())
        .as("it was kept, and asked about")
        .isInstanceOf(State.Released.class);
  }

  @Test
  void aRouteThatOnlyAsksAnswersAsEver() {
    race = start(ASKS);
    race.front.store.script.add(new Trip(1, NEVER));
    assertThat(race.send(400).text()).isEqualTo("503 store_unavailable");
    assertThat(race.store.durableReads).isZero();
  }
}
