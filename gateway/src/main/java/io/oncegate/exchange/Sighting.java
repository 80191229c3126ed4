package io.oncegate.exchange;

import io.oncegate.core.KeyRecord;
import io.oncegate.core.RecordId;
import io.oncegate.core.Response;
import io.oncegate.core.State;
import org.jspecify.annotations.Nullable;

/** What an operator's read of one record gave. */
public sealed interface Sighting {
  /** A record, and the store's time when it was read. */
  record Seen(KeyRecord record, long now) implements Sighting {
    /** A lease that ran out is an unknown outcome. */
    public State state() {
      return record.stateAt(now);
    }

    /** The inconclusive response that an open record keeps. */
    public @Nullable Response kept() {
      State state = state();
      if (state instanceof State.InFlight claim && claim.earlier() != null) {
        return claim.earlier().kept();
      }
      return state instanceof State.Unknown doubt ? doubt.kept() : null;
    }

    /** How long the outcome has been unknown or, in any other state, the time since the claim. */
    public long ageMillis() {
      long since =
          state() instanceof State.Unknown doubt
              ? doubt.unknownFrom()
              : record.origin().firstClaimAt();
      return Math.max(0, now - since);
    }
  }

  /** An open record that could not be read. It is reported, so that it cannot hide the others. */
  record Unreadable(RecordId id, String upstream, String cause) implements Sighting {}
}
