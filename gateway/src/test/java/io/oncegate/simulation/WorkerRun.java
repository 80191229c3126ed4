package io.oncegate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.SampleRequest;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.EventType;
import io.oncegate.core.message.Response;
import io.oncegate.core.message.Stall;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.policy.Subscription;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.State;
import io.oncegate.simulation.SimulatedProvider.Course;
import io.oncegate.simulation.SimulatedProvider.Fate;
import io.oncegate.simulation.SimulatedStore.Trip;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One seeded run in which callers give up after a try or two, through faults of every kind. The
 * workers must finish, overrule nobody, and leave events that add up to the ledger.
 */
final class WorkerRun {
  private static final int KEYS = 8;
  private static final long FAULTY_MILLIS = 12_000;
  private static final long HEALTHY_MILLIS = 40_000;

  private final Timeline timeline;
  private final Policy policy;
  private final SimulatedStore store;
  private final SimulatedProvider provider;
  private final List<Node> nodes = new ArrayList<>();

  /** The keys whose callers have heard that nothing happened, and have not tried since. */
  private final Set<String> denied = new HashSet<>();

  /** Those among them whose answer was not a 401, which says nothing about earlier attempts. */
  private final Set<String> deniedOutright = new HashSet<>();

  private boolean faulty = true;

  WorkerRun(long seed, Policy policy) {
    this.policy = policy;
    timeline = new Timeline(seed);
    store = new SimulatedStore(timeline);
    store.subscriptions =
        List.of(new Subscription("books", EnumSet.allOf(EventType.class), timeline.upTo(4_000)));
    provider = new SimulatedProvider(timeline, policy.providerWindowMillis());
    provider.searchLagMillis = timeline.upTo(SimulatedProvider.SLOWEST_MILLIS);
    provider.expiredTokens.add("expired");
    provider.onCall =
        call ->
            assertThat(call.method().equals("POST") && denied.contains(call.path()))
                .as("%s is sent after its caller heard that it was not", call.path())
                .isFalse();
    double storeFaults = timeline.random.nextDouble(0.4);
    double providerFaults = timeline.random.nextDouble(0.9);
    store.trips =
        () ->
            faulty && timeline.chance(storeFaults)
                ? Trip.bad(timeline)
                : new Trip(timeline.upTo(3), timeline.upTo(3));
    provider.courses =
        () ->
            faulty && timeline.chance(providerFaults)
                ? Course.bad(timeline)
                : Course.of(Fate.ANSWERED);
  }

  void run() {
    for (int i = 0; i < 3; i++) {
      nodes.add(newNode());
    }
    for (int i = 0; i < KEYS; i++) {
      String key = "bill-" + i;
      timeline.after(timeline.upTo(FAULTY_MILLIS / 2), () -> call(key, "valid"));
    }
    disturb();
    timeline.run(FAULTY_MILLIS);
    faulty = false;
    timeline.run(HEALTHY_MILLIS);
    for (int i = 0; i < KEYS; i++) {
      check("bill-" + i);
    }
    assertThat(nodes).as("with every permit back").allMatch(Node::isIdle);
  }

  private Node newNode() {
    return new Node(
            timeline, store, provider, timeline.random.nextInt(4), timeline.chance(0.2) ? 2 : 50)
        .work(WorkerFixture.routesOf(policy));
  }

  private void call(String key, String token) {
    denied.remove(key);
    deniedOutright.remove(key);
    anyNode()
        .receive(
            BearerRequest.of(key, "pay", token).under(policy),
            answer -> {
              hear(key, answer);
              if (faulty && timeline.chance(0.4)) {
                timeline.after(
                    timeline.upTo(2_000),
                    () -> call(key, timeline.chance(0.3) ? "expired" : "valid"));
              }
            });
  }

  /** Judged as a caller would, by the status and the problem's code alone. */
  private void hear(String key, Answer answer) {
    int status = answer instanceof Answer.Relay relay ? relay.response().status() : 0;
    boolean notSent =
        Set.of("upstream_unreachable", "store_unavailable", "overloaded", "upstream_paused")
            .contains(answer.label());
    if (notSent || status / 100 == 3 || status / 100 == 4) {
      denied.add(key);
      if (status != 401) {
        deniedOutright.add(key);
      }
    }
  }

  private void disturb() {
    if (faulty) {
      if (timeline.chance(0.4)) {
        nodes.set(timeline.random.nextInt(nodes.size()), newNode()).kill();
      } else {
        anyNode().pause(timeline.upTo(timeline.chance(0.5) ? 6_000 : 1_200));
      }
      timeline.after(timeline.upTo(1_500), this::disturb);
    }
  }

  private void check(String key) {
    RecordId id = SampleRequest.of(key, "").recordKey().id();
    KeyRecord record = store.get(id);
    List<Response> receipts = provider.receipts(key);
    String about = key + (record == null ? "" : ": " + record.background() + record.history());
    assertThat(receipts).as(about).hasSizeLessThan(2);
    if (policy.workerResends() && deniedOutright.contains(key) && !receipts.isEmpty()) {
      assertThat(record.background().resent()).as("resends of the denied %s", about).isZero();
    }
    Event latest =
        store.sides.events.stream()
            .filter(event -> event.record().id().equals(id))
            .max(Comparator.comparingLong(Event::at))
            .orElse(null);
    if (record != null && record.isOpen()) {
      assertThat(record.background().stall())
          .as("why %s is left", about)
          .isIn(Stall.CALLER_REFUSED, Stall.CREDENTIALS_REFUSED);
      assertThat(latest.type()).as(about).isEqualTo(EventType.UNKNOWN);
      return;
    }
    assertThat(store.sides.kept).as(about).doesNotContainKey(id);
    assertThat(store.sides.dueAt).as(about).doesNotContainKey(id);
    assertThat(
            record != null && record.state() instanceof State.Completed done
                ? List.of(done.response())
                : List.<Response>of())
        .as(about)
        .isEqualTo(receipts);
    State.Kind booked = latest == null ? State.Kind.RELEASED : latest.record().state().kind();
    assertThat(booked)
        .as("the books of %s", about)
        .isEqualTo(receipts.isEmpty() ? State.Kind.RELEASED : State.Kind.COMPLETED);
  }

  private Node anyNode() {
    return nodes.get(timeline.random.nextInt(nodes.size()));
  }
}
