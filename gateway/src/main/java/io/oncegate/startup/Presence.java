package io.oncegate.startup;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Tells whether a fleet, which is the instances that have one set of identity settings, is running.
 * Each of them rewrites the fleet's note every second. A recent note proves nothing, since its
 * writer may just have been killed, so a fleet counts as running only once its note is seen to
 * change.
 */
final class Presence {
  static final long BEAT_MILLIS = 1_000;

  /** A fleet that is taken for stopped when it is only slow costs a refusal, and nothing worse. */
  private static final long SILENCE_MILLIS = 4_000;

  private static final long POLL_MILLIS = 50;
  private static final long LIFE_MILLIS = Duration.ofMinutes(1).toMillis();

  private final NoteStore store;
  private final boolean shared;
  private final Map<String, Boolean> known = new HashMap<>();

  /**
   * It remembers its answers, so it serves one check. Nobody else runs on a store that is not
   * shared.
   */
  Presence(NoteStore store, boolean shared) {
    this.store = store;
    this.shared = shared;
  }

  /** To lose the race is as good: the winner has changed the note. */
  static void beat(NoteStore store, String fleet) {
    JsonNote note = read(store, fleet);
    note.json().put("at", note.readAt());
    note.rewrite();
    store.write(List.of(note), LIFE_MILLIS);
  }

  /** May wait for {@link #SILENCE_MILLIS} after the last sign of a fleet. */
  boolean isAnyRunning(Collection<String> fleets) {
    return shared && fleets.stream().anyMatch(fleet -> known.computeIfAbsent(fleet, this::watch));
  }

  private boolean watch(String fleet) {
    JsonNote first = read(store, fleet);
    long lastAt = first.fault() == null ? first.json().path("at").asLong(0) : first.readAt();
    long waitMillis = Math.min(SILENCE_MILLIS, lastAt + SILENCE_MILLIS - first.readAt());
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
    while (System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
      long revision = read(store, fleet).revision();
      if (revision != first.revision()) {
        return revision != 0;
      }
    }
    return false;
  }

  private static JsonNote read(NoteStore store, String fleet) {
    return store.read(NoteStore.id("fleet-note", fleet));
  }
}
