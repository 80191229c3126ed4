package io.oncegate.store.redis.loss;

import io.oncegate.store.StoreIdentity;
import io.oncegate.store.redis.loss.Stamp.StampState;
import io.oncegate.store.redis.loss.Survey.Reading;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a survey, and from what a gateway remembers, whether records have been lost. */
final class LossRules {
  private static final int MAX_EARLIER_IDS = 32;

  static final String SUSPICION =
      "A Redis primary that has lost its replicas seems to lack records. That is judged once a replica is back; do not restart this gateway before, since only it can tell";

  /** What a survey shows. */
  sealed interface Diagnosis {}

  /** The parts that were read hold all that they should. */
  record Intact(Stamp stamp) implements Diagnosis {}

  /** Every part is to get this stamp: the store's first, or that of an accept. */
  record Unstamped(Stamp stamp) implements Diagnosis {}

  /** Every part is to say so. */
  record Gone(Stamp stamp) implements Diagnosis {}

  /** Not the pinned store. It may be somebody else's, so nothing is written to it. */
  record Foreign(Stamp stamp) implements Diagnosis {}

  /** Neither a loss nor its absence can be shown for now. */
  record Unsure(String reason) implements Diagnosis {}

  private final @Nullable String pinnedId;
  private final String unusedId;

  /** {@code unusedId} is for a store that has none. */
  LossRules(@Nullable String pinnedId, String unusedId) {
    this.pinnedId = pinnedId;
    this.unusedId = unusedId;
  }

  /** {@code confirmed} holds the marks as they were before the survey began. */
  Diagnosis judge(Survey survey, @Nullable Memory known, long[] confirmed) {
    Stamp newest = survey.newest();
    if (newest == null) {
      return known == null
          ? firstSight(survey)
          : loss(survey, known, StampState.EMPTIED, read -> true);
    }
    String pin = pinnedId;
    if (pin != null && survey.stamps().noneMatch(stamp -> stamp.identity().continues(pin))) {
      return new Foreign(newest);
    }
    if (newest.isLost()) {
      return new Gone(lostStamp(survey, known, newest.state()));
    }
    boolean sameEpoch = known != null && !known.stamp.isLost() && newest.hasEpochOf(known.stamp);
    if (known != null && !sameEpoch && !isAcceptedAfter(newest, known)) {
      boolean sameStore = known.stamp.identity().continues(newest.identity().id());
      return loss(survey, known, sameStore ? StampState.BEHIND : StampState.REPLACED, read -> true);
    }
    // Nothing is claimed in an epoch before some part is ready, so parts may still lack it.
    if (newest.state() == StampState.PENDING && !sameEpoch) {
      return stampIfPossible(survey, newest);
    }
    Predicate<Reading> emptied = read -> read.stamp() == null;
    if (survey.readings().stream().anyMatch(emptied)) {
      return loss(survey, known, StampState.EMPTIED, emptied);
    }
    // Marks from before an accept are void: the operator has given up what they stand for.
    Predicate<Reading> behind =
        read ->
            read.stamp() == null
                || !read.stamp().hasEpochOf(newest)
                || (sameEpoch && read.mark() < confirmed[read.part()]);
    return survey.readings().stream().anyMatch(behind)
        ? loss(survey, known, StampState.BEHIND, behind)
        : new Intact(newest.in(StampState.READY));
  }

  /** The stamp with which an operator ends a loss, or takes a foreign store for the pinned one. */
  Stamp accept(Survey survey, @Nullable Memory known, Stamp found) {
    long epoch = Math.max(survey.latestMicros(), latestEpoch(survey, known) + 1);
    return new Stamp(continuing(found.identity(), survey, known), epoch, StampState.PENDING);
  }

  private Diagnosis firstSight(Survey survey) {
    if (survey.gap() != null || survey.readings().size() < survey.parts()) {
      return new Unsure(String.valueOf(survey.whyUnstampable()));
    }
    // Keys without a stamp are those of a release that had no ids.
    if (pinnedId != null && !survey.holdsKeys()) {
      return loss(survey, null, StampState.EMPTIED, read -> true);
    }
    return stampIfPossible(survey, new Stamp(firstIdentity(survey), 0, StampState.PENDING));
  }

  private StoreIdentity firstIdentity(Survey survey) {
    return new StoreIdentity(
        pinnedId == null ? unusedId : pinnedId,
        List.of(),
        survey.holdsKeys(),
        survey.latestMicros() / 1000);
  }

  private static Diagnosis stampIfPossible(Survey survey, Stamp pending) {
    String reason = survey.whyUnstampable();
    return reason == null ? new Unstamped(pending) : new Unsure(reason);
  }

  private static boolean isAcceptedAfter(Stamp stamp, Memory known) {
    return stamp.epoch() > known.sinceMicros
        && stamp.identity().continues(known.stamp.identity().id());
  }

  private Diagnosis loss(
      Survey survey, @Nullable Memory known, StampState kind, Predicate<Reading> showsIt) {
    // A loss stands until it is accepted, even if the store then loses the finding too.
    if (known != null && known.stamp.isLost()) {
      return new Gone(lostStamp(survey, known, known.stamp.state()));
    }
    return survey.readings().stream().filter(showsIt).allMatch(Reading::doubtful)
        ? new Unsure(SUSPICION)
        : new Gone(lostStamp(survey, known, kind));
  }

  private Stamp lostStamp(Survey survey, @Nullable Memory known, StampState kind) {
    Stamp newest = survey.newest();
    Stamp basis = newest == null && known != null ? known.stamp : newest;
    StoreIdentity identity = basis == null ? firstIdentity(survey) : basis.identity();
    return new Stamp(continuing(identity, survey, known), latestEpoch(survey, known), kind);
  }

  private static long latestEpoch(Survey survey, @Nullable Memory known) {
    Stamp newest = survey.newest();
    return Math.max(newest == null ? 0 : newest.epoch(), known == null ? 0 : known.sinceMicros);
  }

  /** Adds every id that a gateway or a state folder may know this store by. */
  private StoreIdentity continuing(StoreIdentity identity, Survey survey, @Nullable Memory known) {
    List<StoreIdentity> others =
        Stream.concat(Stream.ofNullable(known).map(memory -> memory.stamp), survey.stamps())
            .map(Stamp::identity)
            .distinct()
            .toList();
    List<String> earlierIds =
        Stream.of(
                Stream.ofNullable(pinnedId),
                others.stream().map(StoreIdentity::id),
                others.stream().flatMap(other -> other.earlierIds().stream()))
            .flatMap(ids -> ids)
            .filter(id -> !id.equals(identity.id()))
            .distinct()
            .limit(MAX_EARLIER_IDS)
            .toList();
    return new StoreIdentity(identity.id(), earlierIds, identity.inherited(), identity.since());
  }
}
