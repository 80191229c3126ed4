package io.oncegate.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.spi.DeliveryListener.PostResult;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What becomes of events on a shared store when their receiver leaves {@code notify}. */
class OrphansTest extends DeliveryFixture {
  private final App old = new App("old", Set.of());

  @Test
  void afterAChangeOfUrlTheOldQueueGoesToEveryReceiverThatWantsIt() {
    App second = new App("second", Set.of("bank"));
    App uninterested = new App("uninterested", Set.of("mail"));
    old.always(UNREACHABLE);
    List<String> ids = owe("old", 20);
    Instance instance = start(old);
    time.run(MINUTE);

    instance.reload(app, second, uninterested);
    old.tries.clear();
    time.run(12 * MINUTE);

    assertThat(app.accepted).containsExactlyInAnyOrderElementsOf(ids);
    assertThat(second.accepted).containsExactlyInAnyOrderElementsOf(ids);
    assertThat(uninterested.tries).isEmpty();
    assertThat(old.tries).isEmpty();
    assertThat(outbox.size()).isZero();
  }

  @Test
  void anEventStaysUntilEachOfItsNewReceiversHasAcceptedIt() {
    App second = new App("second", Set.of());
    second.always(answer(500));
    List<String> ids = owe("old", 1);
    start(app, second);
    time.run(10 * MINUTE);
    assertThat(app.accepted).containsAll(ids);
    assertThat(outbox.size()).isOne();

    second.always(answer(200));
    time.run(2 * MINUTE);
    assertThat(second.accepted).isEqualTo(ids);
    assertThat(outbox.size()).isZero();
  }

  @Test
  void aDeadReceiverThatAnotherInstanceListsKeepsItsEvents() {
    old.always(UNREACHABLE);
    owe("old", 20);
    start(old);
    start(app);
    time.run(20 * MINUTE);

    assertThat(app.tries).isEmpty();
    assertThat(outbox.size()).isEqualTo(20);
  }

  @Test
  void marksThatExpiredInAnOutageOfTheStoreOrphanNothing() {
    old.always(UNREACHABLE);
    owe("old", 5);
    start(app);
    time.run(4 * MINUTE);
    outbox.reachable = false;
    start(old);
    time.run(20 * MINUTE - SECOND);
    outbox.reachable = true;
    time.run(20 * MINUTE);

    assertThat(app.tries).isEmpty();
  }

  @Test
  void aReceiverThatReturnsGetsItsQueueBack() {
    app.always(UNREACHABLE);
    List<String> ids = owe("old", 5);
    start(app);
    time.run(10 * MINUTE);
    assertThat(app.tries).isNotEmpty();

    old.always(UNREACHABLE);
    start(old);
    time.run(2 * MINUTE);
    app.always(answer(200));
    time.run(5 * MINUTE);
    old.always(answer(200));
    time.run(3 * MINUTE);

    assertThat(app.accepted).isEmpty();
    assertThat(old.accepted).containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void aReceiverThatWaitsLongerIsNotToldOfWhatWasUnknownForAMoment() {
    App pager = new App("pager", Set.of(), HOUR);
    List<String> ids = owe("old", 1);
    start(app, pager);
    time.run(10 * MINUTE);

    assertThat(app.accepted).isEqualTo(ids);
    assertThat(pager.tries).isEmpty();
  }

  @Test
  void aGatewayThatWasDownGetsItsEventsSoonThoughAnotherHasLookedAtThem() {
    List<String> ids = owe("old", 5, "payroll", 0);
    start(app);
    time.run(10 * MINUTE);
    assertThat(results).containsExactly(PostResult.UNWANTED);

    startWith("payroll", old);
    time.run(3 * MINUTE);

    assertThat(old.accepted).containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void twoSidecarsWithOneUrlOnLoopbackGetOnlyTheirOwnEvents() {
    App payroll = new App("app", Set.of());
    List<String> ours = owe("app", 5);
    List<String> theirs = owe("app", 5, "payroll", 0);
    start(app);
    time.run(10 * SECOND);
    assertThat(app.accepted).containsExactlyInAnyOrderElementsOf(ours);

    startWith("payroll", payroll);
    time.run(10 * MINUTE);

    assertThat(payroll.accepted).containsExactlyInAnyOrderElementsOf(theirs);
  }

  @Test
  void anEventOfAnotherFilesUpstreamIsShownToNobodyAndGivenUpAfterThreeDays() {
    owe("old", 1, "payroll", 3 * DAY - HOUR);
    start(app);
    time.run(59 * MINUTE);
    assertThat(givenUp).isEmpty();
    time.run(17 * MINUTE);

    assertThat(results).containsExactly(PostResult.UNWANTED);
    assertThat(givenUp).containsExactly("old");
    assertThat(outbox.size()).isZero();
  }
}
