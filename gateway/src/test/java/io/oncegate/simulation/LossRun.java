package io.oncegate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.SampleRequest;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.record.RecordId;
import io.oncegate.exchange.ProtectedRequest;
import io.oncegate.simulation.SimulatedProvider.Course;
import io.oncegate.simulation.SimulatedProvider.Fate;
import io.oncegate.simulation.SimulatedShards.PartImage;
import io.oncegate.simulation.SimulatedShards.Watcher;
import io.oncegate.simulation.SimulatedStore.Trip;
import io.oncegate.store.redis.loss.Stamp.StampState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One seeded run on a store that fails over, is emptied and is rolled back, while gateways come, go
 * and pause, and an operator accepts each loss that is shown.
 */
final class LossRun {
  private static final int KEYS = 16;
  private static final long FAULTY_MILLIS = 40_000;
  private static final long HEALTHY_MILLIS = 20_000;

  /** By then no call is under way that was made when the store had no stamp. */
  private static final long FIRST_LOSS_MILLIS = 12_000;

  private record Backup(long micros, List<PartImage> parts) {}

  private final Timeline timeline;
  private final Policy policy;
  private final SimulatedStore store;
  private final SimulatedShards shards;
  private final SimulatedProvider provider;
  private final boolean pinned;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Backup> backups = new ArrayList<>();
  private final Set<RecordId> claimed = new HashSet<>();

  /** The keys that the last loss may have taken. */
  private final Set<RecordId> atRisk = new HashSet<>();

  /** Those that an accept has given up, and that may be sent once more. */
  private final Set<RecordId> givenUp = new HashSet<>();

  private final Map<RecordId, Integer> excuses = new HashMap<>();

  /** Who is promised to notice the last loss. */
  private Predicate<Watcher> witnesses = watcher -> false;

  private boolean lost;
  private long lostAtMicros;
  private boolean faulty = true;

  LossRun(long seed, Policy policy) {
    this.policy = policy;
    timeline = new Timeline(seed);
    store = new SimulatedStore(timeline);
    // Not by chance: the first draw is much the same for all small seeds.
    pinned = seed % 3 == 0;
    shards = new SimulatedShards(timeline, store, seed % 2 == 0 ? 1 : 4, pinned ? "pin" : null);
    shards.inherited = pinned;
    shards.onClaim = this::onClaim;
    provider = new SimulatedProvider(timeline, policy.providerWindowMillis());
    double storeFaults = seed % 5 * 0.05;
    store.trips =
        () ->
            faulty && timeline.chance(storeFaults)
                ? Trip.bad(timeline)
                : new Trip(timeline.upTo(10), timeline.upTo(10));
    provider.courses = () -> Course.of(timeline.chance(0.2) ? Fate.ANSWER_LOST : Fate.ANSWERED);
  }

  void run() {
    for (int i = 0; i < 3; i++) {
      nodes.add(newNode());
    }
    for (int i = 0; i < KEYS; i++) {
      String key = "bill-" + i;
      timeline.after(timeline.upTo(FAULTY_MILLIS), () -> keepCalling(key));
    }
    timeline.after(timeline.upTo(60), this::disturb);
    timeline.after(FIRST_LOSS_MILLIS, this::forget);
    operate();
    timeline.run(FAULTY_MILLIS);
    faulty = false;
    timeline.run(HEALTHY_MILLIS);

    for (int i = 0; i < KEYS; i++) {
      RecordId id = SampleRequest.of("bill-" + i, "").recordKey().id();
      assertThat(provider.receipts("bill-" + i))
          .as("effects of bill-%d", i)
          .hasSizeLessThanOrEqualTo(1 + excuses.getOrDefault(id, 0));
    }
    assertThat(lost && watchers().stream().anyMatch(witnesses))
        .as("a loss went unnoticed")
        .isFalse();
    assertThat(watchers()).as("all claim again").allMatch(watcher -> watcher.watch.admitsClaims());
  }

  /** A caller that never believes an answer, so that every lost record is asked for again. */
  private void keepCalling(String key) {
    SampleRequest request = SampleRequest.of(key, "pay");
    anyNode()
        .receive(
            new ProtectedRequest(request.outbound(key), Map.of(), request, policy), answer -> {});
    timeline.after(timeline.upTo(2_000), () -> keepCalling(key));
  }

  private void onClaim(Watcher watcher, RecordId id) {
    claimed.add(id);
    noteAccept();
    if (givenUp.remove(id) || (!witnesses.test(watcher) && atRisk.remove(id))) {
      excuses.merge(id, 1, Integer::sum);
    }
  }

  private void disturb() {
    if (!faulty) {
      return;
    }
    switch (timeline.random.nextInt(6)) {
      case 0 -> nodes.set(timeline.random.nextInt(nodes.size()), newNode()).kill();
      case 1 -> anyNode().pause(timeline.upTo(4_000));
      case 2 -> shards.restart();
      case 3 ->
          backups.add(
              new Backup(
                  shards.micros(),
                  IntStream.range(0, shards.parts).mapToObj(shards::image).toList()));
      default -> shards.failOver(timeline.random.nextInt(shards.parts));
    }
    timeline.after(timeline.upTo(timeline.chance(0.4) ? 40 : 2_000), this::disturb);
  }

  private void forget() {
    if (!faulty) {
      return;
    }
    timeline.after(timeline.upTo(12_000), this::forget);
    if (lost || !isAllReady()) {
      return;
    }
    lost = true;
    lostAtMicros = shards.micros();
    atRisk.addAll(claimed);
    int kind = timeline.random.nextInt(4);
    if (kind == 0 && shards.parts > 1) {
      shards.load(timeline.random.nextInt(shards.parts), PartImage.EMPTY);
      witnesses = watcher -> true;
    } else if (kind <= 1 || backups.isEmpty()) {
      IntStream.range(0, shards.parts).forEach(part -> shards.load(part, PartImage.EMPTY));
      shards.inherited = false;
      if (pinned && timeline.chance(0.5)) {
        // Nobody remembers the store, so only the pin can tell.
        nodes.forEach(Node::kill);
        nodes.replaceAll(dead -> newNode());
      }
      witnesses = those(watcher -> watcher.watch.standing().identity() != null).or(any -> pinned);
    } else {
      Backup backup = backups.get(timeline.random.nextInt(backups.size()));
      IntStream.range(0, shards.parts).forEach(part -> shards.load(part, backup.parts().get(part)));
      shards.restart();
      witnesses = those(watcher -> watcher.lastClaimMicros > backup.micros());
    }
  }

  /** Accepts a loss some time after a gateway shows it, and watches for an alarm without one. */
  private void operate() {
    timeline.after(timeline.upTo(200), this::operate);
    noteAccept();
    long alarms = shards.count(stamp -> stamp.state().compareTo(StampState.READY) > 0);
    if (!lost) {
      assertThat(alarms).as("parts with an alarm and no loss").isZero();
    } else if (isAllReady() && isAccepted()) {
      lost = false;
    } else if (alarms > 0 && timeline.chance(faulty ? 0.05 : 0.5)) {
      anyNode().store.watcher.accepting = true;
    }
  }

  private void noteAccept() {
    if (isAccepted()) {
      givenUp.addAll(atRisk);
      atRisk.clear();
    }
  }

  private boolean isAccepted() {
    return shards.count(stamp -> stamp.state() == StampState.READY && stamp.epoch() > lostAtMicros)
        > 0;
  }

  private boolean isAllReady() {
    return shards.count(stamp -> stamp.state() == StampState.READY) == shards.parts;
  }

  private Predicate<Watcher> those(Predicate<Watcher> condition) {
    return watchers().stream().filter(condition).collect(Collectors.toSet())::contains;
  }

  private List<Watcher> watchers() {
    return nodes.stream().map(node -> node.store.watcher).toList();
  }

  private Node newNode() {
    return new Node(timeline, store, provider, 0);
  }

  private Node anyNode() {
    return nodes.get(timeline.random.nextInt(nodes.size()));
  }
}
