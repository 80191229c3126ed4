package io.oncegate.simulation;

import static io.oncegate.core.SampleRequest.LEASE;
import static io.oncegate.core.SampleRequest.SETTLE;
import static io.oncegate.core.SampleRequest.policy;
import static io.oncegate.simulation.WorkerFixture.ASKS;
import static io.oncegate.simulation.WorkerFixture.RESENDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.SampleOperator;
import io.oncegate.core.SampleRequest;
import io.oncegate.core.decision.ApiRevision;
import io.oncegate.core.decision.OperatorAction;
import io.oncegate.core.message.EventType;
import io.oncegate.core.policy.OnUnknown;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.policy.Subscription;
import io.oncegate.core.record.Event;
import io.oncegate.simulation.SimulatedProvider.Course;
import io.oncegate.simulation.SimulatedProvider.Fate;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which events each write owes. */
class OwedEventsTest {
  private static final long AFTER = 3_000;
  private static final Subscription USUAL =
      new Subscription("app", Set.of(EventType.UNKNOWN, EventType.SETTLED), AFTER);
  private static final Subscription BOOKS =
      new Subscription("books", Set.of(EventType.COMPLETED), AFTER);
  private static final Policy HOLD = policy(OnUnknown.HOLD);
  private static final OperatorAction RESOLVE =
      new OperatorAction.Resolve(SampleRequest.response(201, "by hand"));

  private WorkerFixture race;

  private void start(Policy policy, Subscription... subscriptions) {
    race = new WorkerFixture(policy, subscriptions);
    race.startWorker();
  }

  private List<String> events() {
    List<Event> events = race.store.sides.events;
    assertThat(events)
        .map(event -> event.record().state().keptResponse())
        .allMatch(response -> response == null || response.body().size() == 0);
    return events.stream()
        .map(
            event ->
                event.receiver()
                    + " "
                    + event.type().label()
                    + " "
                    + event.record().state().kind().label())
        .toList();
  }

  @Test
  void aCallerThatHearsTheResultCausesOnlyCompleted() {
    start(RESENDS, USUAL, BOOKS);
    race.script(Fate.UNREACHABLE, Fate.ANSWER_LOST);
    assertThat(race.send(50).text()).isEqualTo("502 upstream_unreachable");
    assertThat(race.send(10_000).text()).isEqualTo("201 recovered");

    assertThat(events()).containsExactly("books record.completed completed");
    assertThat(race.store.sides.dueAt).isEmpty();
  }

  @Test
  void theWorkersResendAndItsReleaseAreSettled() {
    start(RESENDS, USUAL);
    race.giveUpAfter(Fate.FAILS_AFTER_ACTING);
    race.timeline.run(10_000);
    assertThat(events()).containsExactly("app record.settled completed");

    start(ASKS, USUAL, BOOKS);
    race.giveUpAfter(Fate.FAILS_BEFORE_ACTING);
    race.timeline.run(10_000);
    assertThat(events()).containsExactly("app record.settled released");
  }

  @Test
  void aRetryThatSettlesAnUnknownOutcomeIsSettled() {
    start(policy(OnUnknown.RESEND), USUAL);
    race.giveUpAfter(Fate.FAILS_AFTER_ACTING);
    race.send(10_000);
    assertThat(events()).containsExactly("app record.settled completed");
  }

  @Test
  void anAnswerAfterTheCallerHeard504IsSettled() {
    start(HOLD, USUAL);
    race.provider.script.add(new Course(Fate.ANSWERED, 1, 5, 2_000));
    assertThat(race.send(10_000).text()).isEqualTo("504 outcome_unknown");
    assertThat(events()).containsExactly("app record.settled completed");
  }

  @Test
  void whatClosesAfterItsCallerHasLeftIsSettledEvenIfTheRecordIsRemoved() {
    start(HOLD, USUAL);
    race.front.callersLeft = true;
    race.script(Fate.THROTTLED);
    race.send(50);
    assertThat(race.record()).isNull();
    race.send(50);

    assertThat(events())
        .containsExactly("app record.settled released", "app record.settled completed");
  }

  @Test
  void anUndoneClaimIsSettledUnlessItsCallerHearsThatNothingWasSent() {
    start(policy(OnUnknown.LOOKUP, new SampleRequest.Search(true, true)), USUAL);
    race.front.store.script.add(new SimulatedStore.Trip(1, SimulatedStore.NEVER));
    assertThat(race.send(1_000).text()).isEqualTo("503 store_unavailable");
    assertThat(events()).isEmpty();

    race.script(Fate.FAILS_BEFORE_ACTING);
    assertThat(race.send(50).text()).isEqualTo("503 outcome_pending");
    assertThat(events()).containsExactly("app record.settled released");

    race.front.callersLeft = true;
    race.front.store.script.add(new SimulatedStore.Trip(1, SimulatedStore.NEVER));
    race.send(1_000);
    assertThat(events()).hasSize(2).containsOnly("app record.settled released");
  }

  @ParameterizedTest
  @CsvSource({"THROTTLED, released", "ANSWERED, completed"})
  void whatClosesByAWriteWhoseReplyIsLostIsSettled(Fate fate, String state) {
    start(RESENDS, USUAL);
    race.script(fate);
    race.front.store.script.addAll(
        List.of(new SimulatedStore.Trip(1, 1), new SimulatedStore.Trip(1, SimulatedStore.NEVER)));
    BearerRequest declined = BearerRequest.of("bill", SimulatedProvider.DECLINED, "first");

    assertThat(race.send(race.front, declined, 10_000).text()).isEqualTo("503 outcome_pending");
    assertThat(events()).containsExactly("app record.settled " + state);
    assertThat(race.front.isIdle()).isTrue();
  }

  @Test
  void eachReceiverHearsOnceOfADeadOwnersRecordAfterItsOwnDelay() {
    start(HOLD, USUAL, new Subscription("pager", Set.of(EventType.UNKNOWN), 4 * AFTER));
    race.send(5);
    race.front.kill();
    race.timeline.run(LEASE + AFTER - 100);
    assertThat(events()).isEmpty();
    long revision = ApiRevision.of(race.record(), race.timeline.now());
    race.timeline.run(500);
    assertThat(events()).containsExactly("app record.unknown unknown");
    race.timeline.run(100 * AFTER);

    assertThat(events())
        .containsExactly("app record.unknown unknown", "pager record.unknown unknown");
    assertThat(ApiRevision.of(race.record(), race.timeline.now())).isEqualTo(revision);
    assertThat(race.store.sides.dueAt).isEmpty();
  }

  @Test
  void aRecordIsAnnouncedWhileEverySlotWaitsForASilentProvider() {
    start(RESENDS, USUAL);
    race.always(Fate.FAILS_BEFORE_ACTING);
    for (int i = 0; i < 40; i++) {
      race.send(race.front, BearerRequest.of("bill-" + i, "pay", "first"), 1);
    }
    race.timeline.run(50);
    race.provider.courses = () -> new Course(Fate.REQUEST_LOST, 1, 5, 10_000);
    race.timeline.run(AFTER + 500);

    assertThat(events()).as("all but those being resent").hasSize(24);
  }

  @Test
  void aPausedOwnersAnswerSettlesWhatWasAnnounced() {
    start(HOLD, USUAL);
    race.send(5);
    race.front.pause(LEASE + 2 * AFTER);
    race.timeline.run(4 * AFTER);
    assertThat(events())
        .containsExactly("app record.unknown unknown", "app record.settled completed");
  }

  @Test
  void everyVerdictIsToldInOrderAndAReopenedRecordIsAnnouncedAgain() {
    start(HOLD, USUAL);
    race.giveUpAfter(Fate.FAILS_AFTER_ACTING);
    race.timeline.run(AFTER + SETTLE);
    race.judge(SampleOperator.RELEASE);
    race.judge(new OperatorAction.Reopen());
    race.timeline.run(500);
    race.judge(RESOLVE);
    race.judge(new OperatorAction.Clear(true));
    race.judge(new OperatorAction.Reopen());

    assertThat(events())
        .containsExactly(
            "app record.unknown unknown",
            "app record.settled released",
            "app record.unknown unknown",
            "app record.settled completed",
            "app record.settled released",
            "app record.settled completed");
    assertThat(race.store.sides.events).map(Event::at).isSorted().doesNotHaveDuplicates();
    assertThat(race.store.sides.events).map(Event::id).doesNotHaveDuplicates();
  }
}
