package io.oncegate.store.redis.loss;

import io.oncegate.store.StoreIdentity;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What every part says about the store. Its text is a permanent format.
 *
 * @param epoch 0 at first, and after an accepted loss the store's time of that, in microseconds
 */
public record Stamp(StoreIdentity identity, long epoch, StampState state) {
  /** In the order in which an epoch goes through them. The last three are losses. */
  public enum StampState {
    /** Other parts may not have this epoch yet. */
    PENDING,
    /** Every part has had this epoch, and Redis has acknowledged that. */
    READY,
    BEHIND,
    REPLACED,
    EMPTIED
  }

  static final Comparator<Stamp> OLDEST_FIRST =
      Comparator.comparingLong(Stamp::epoch).thenComparing(Stamp::state);

  private static final Pattern TEXT =
      Pattern.compile(
          "(pending|ready|behind|replaced|emptied) epoch=(\\d{1,18}) id=(\\S+) since=(\\d{1,18})"
              + " inherited=(true|false) earlier=(\\S*)");

  /** Empty for any text that {@link #text} would not write. */
  static Optional<Stamp> parse(String text) {
    Matcher fields = TEXT.matcher(text);
    if (!fields.matches()) {
      return Optional.empty();
    }
    StoreIdentity identity =
        new StoreIdentity(
            fields.group(3),
            fields.group(6).isEmpty() ? List.of() : List.of(fields.group(6).split(",", -1)),
            Boolean.parseBoolean(fields.group(5)),
            Long.parseLong(fields.group(4)));
    StampState state = StampState.valueOf(fields.group(1).toUpperCase(Locale.ROOT));
    return Optional.of(new Stamp(identity, Long.parseLong(fields.group(2)), state))
        .filter(stamp -> stamp.text().equals(text));
  }

  String text() {
    return state.name().toLowerCase(Locale.ROOT)
        + (" epoch=" + epoch)
        + (" id=" + identity.id())
        + (" since=" + identity.since())
        + (" inherited=" + identity.inherited())
        + (" earlier=" + String.join(",", identity.earlierIds()));
  }

  boolean isLost() {
    return state.compareTo(StampState.READY) > 0;
  }

  boolean hasEpochOf(Stamp other) {
    return epoch == other.epoch && identity.equals(other.identity);
  }

  Stamp in(StampState next) {
    return new Stamp(identity, epoch, next);
  }
}
