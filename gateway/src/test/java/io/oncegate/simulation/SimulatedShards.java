package io.oncegate.simulation;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Stored;
import io.oncegate.simulation.SimulatedStore.Trip;
import io.oncegate.store.StoreReply;
import io.oncegate.store.redis.loss.Clearance;
import io.oncegate.store.redis.loss.LossWatch;
import io.oncegate.store.redis.loss.Stamp;
import io.oncegate.store.redis.loss.StampAccess;
import io.oncegate.store.redis.loss.Survey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes a {@link SimulatedStore} one that can forget, as Redis can. It has parts with stamps, marks
 * and replicas, and each gateway runs the product's own {@link LossWatch} on it.
 */
final class SimulatedShards {
  /** All that one part holds. */
  record PartImage(Map<RecordId, Stored> records, Stamp stamp, Map<Watcher, Long> marks) {
    static final PartImage EMPTY = new PartImage(Map.of(), null, Map.of());
  }

  /** A write's reply, which is null if it was not cleared, and the mark that it left. */
  private record Marked(StoreReply reply, long mark) {}

  final int parts;

  /** Whether the store holds keys from before there were stamps. */
  boolean inherited;

  /** Hears of each claim that is written and is no resend. */
  BiConsumer<Watcher, RecordId> onClaim = (watcher, id) -> {};

  private final Timeline timeline;
  private final SimulatedStore store;
  private final String pinnedId;
  private final Stamp[] stamps;
  private final List<Map<Watcher, Long>> marks = new ArrayList<>();
  private final List<PartImage> replicas = new ArrayList<>();
  private int restarts;
  private long lastMicros;

  SimulatedShards(Timeline timeline, SimulatedStore store, int parts, String pinnedId) {
    this.timeline = timeline;
    this.store = store;
    this.parts = parts;
    this.pinnedId = pinnedId;
    stamps = new Stamp[parts];
    for (int part = 0; part < parts; part++) {
      marks.add(new HashMap<>());
      replicas.add(PartImage.EMPTY);
    }
    store.shards = this;
  }

  long micros() {
    lastMicros = Math.max(lastMicros + 1, timeline.now() * 1000);
    return lastMicros;
  }

  PartImage image(int part) {
    Map<RecordId, Stored> records = new HashMap<>(store.records);
    records.keySet().removeIf(id -> partOf(id) != part);
    return new PartImage(records, stamps[part], Map.copyOf(marks.get(part)));
  }

  /** Replaces what the primary and its replica hold. Connections stay. */
  void load(int part, PartImage image) {
    store.records.keySet().removeIf(id -> partOf(id) == part);
    store.records.putAll(image.records());
    stamps[part] = image.stamp();
    marks.set(part, new HashMap<>(image.marks()));
    replicas.set(part, image);
  }

  /** Ends every connection, and the calls under way. */
  void restart() {
    restarts++;
  }

  /** Drops all that no acknowledgement has covered. */
  void failOver(int part) {
    load(part, replicas.get(part));
    restart();
  }

  long count(Predicate<Stamp> condition) {
    return Arrays.stream(stamps).filter(Objects::nonNull).filter(condition).count();
  }

  private int partOf(RecordId id) {
    return Math.floorMod(id.hashCode(), parts);
  }

  Watcher watcher(Node node) {
    return new Watcher(node);
  }

  /** One gateway's connections. It does with a write what write.lua and its callers do. */
  final class Watcher implements StampAccess {
    final LossWatch watch = new LossWatch(this, parts, pinnedId, false, "id-" + micros());

    /** When the store wrote the last claim that this gateway has had confirmed. */
    long lastClaimMicros;

    /** Makes the next check an accept. */
    boolean accepting;

    private final Node node;
    private int connection = -1;

    private Watcher(Node node) {
      this.node = node;
      node.schedule(timeline.upTo(10), this::check);
    }

    private void check() {
      CompletableFuture<Void> done = accepting ? watch.accept() : watch.check();
      accepting = false;
      var unused =
          done.whenComplete(
              (nothing, failure) ->
                  node.schedule(
                      100 + timeline.upTo(900),
                      () -> {
                        done.join();
                        check();
                      }));
    }

    void write(ConditionalWrite write, Consumer<StoreReply> then) {
      int part = partOf(write.id());
      connect();
      Clearance clearance = write.isClaim() ? watch.clearance(part) : Clearance.WAIVED;
      var unused =
          call(
                  part,
                  write.mustBeDurable(),
                  () -> apply(part, write, clearance),
                  new Marked(new StoreReply.Failed("timed out", true), 0))
              .thenAccept(
                  result -> {
                    if (result.reply() == null) {
                      watch.onTurnedAway(clearance, write.isClaim());
                    }
                    clearance.confirm(result.mark());
                    lastClaimMicros = Math.max(lastClaimMicros, result.mark());
                    StoreReply refused = new StoreReply.Failed("not cleared", false);
                    node.execute(
                        () -> then.accept(Objects.requireNonNullElse(result.reply(), refused)));
                  });
    }

    private Marked apply(int part, ConditionalWrite write, Clearance clearance) {
      boolean cleared =
          clearance.stamp() != null
              && clearance.stamp().equals(stamps[part])
              && marks.get(part).getOrDefault(this, 0L) >= clearance.mark();
      Stored current = store.stored(write.id());
      boolean firstSend = write.isClaim() && !write.isResend();
      if (ConditionalWrite.revisionOf(current) == write.expected()
          && ((firstSend && !cleared) || (current == null && stamps[part] == null))) {
        return new Marked(null, 0);
      }
      StoreReply reply = store.apply(write);
      if (!cleared || !(reply instanceof StoreReply.Written)) {
        return new Marked(reply, 0);
      }
      if (firstSend) {
        onClaim.accept(this, write.id());
      }
      marks.get(part).put(this, micros());
      return new Marked(reply, marks.get(part).get(this));
    }

    @Override
    public CompletableFuture<Survey> survey() {
      return all(IntStream.range(0, parts).mapToObj(this::read).toList())
          .thenApply(
              replies -> {
                List<Survey.Reading> readings = replies.stream().filter(Objects::nonNull).toList();
                String gap = readings.size() < parts ? "timed out" : null;
                return new Survey(
                    parts, readings, gap, null, inherited || !store.records.isEmpty());
              });
    }

    private CompletableFuture<Survey.Reading> read(int part) {
      return call(
          part,
          false,
          () ->
              new Survey.Reading(
                  part, stamps[part], marks.get(part).getOrDefault(this, 0L), micros(), false),
          null);
    }

    @Override
    public CompletableFuture<Boolean> write(List<Restamp> changes, boolean acknowledged) {
      return all(changes.stream()
              .map(change -> call(change.part(), acknowledged, () -> restamp(change), false))
              .toList())
          .thenApply(made -> !made.contains(false));
    }

    private boolean restamp(Restamp change) {
      boolean matches = Objects.equals(stamps[change.part()], change.expected());
      if (matches) {
        stamps[change.part()] = change.next();
      }
      return matches;
    }

    private void connect() {
      if (connection != restarts) {
        connection = restarts;
        watch.onConnected();
      }
    }

    private <T> CompletableFuture<T> call(
        int part, boolean acknowledged, Supplier<T> operation, T ifLost) {
      CompletableFuture<T> reply = new CompletableFuture<>();
      node.schedule(SimulatedStore.TIMEOUT_MILLIS, () -> reply.complete(ifLost));
      int opened = restarts;
      Trip trip = store.trips.get();
      travel(
          trip.there(),
          opened,
          () -> {
            T result = operation.get();
            travel(
                trip.back(),
                opened,
                () -> {
                  if (acknowledged) {
                    replicas.set(part, image(part));
                  }
                  node.execute(() -> reply.complete(result));
                });
          });
      return reply;
    }

    private void travel(long millis, int opened, Runnable arrive) {
      if (millis != SimulatedStore.NEVER) {
        timeline.after(
            millis,
            () -> {
              if (opened == restarts) {
                arrive.run();
              }
            });
      }
    }
  }

  private static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
  }
}
