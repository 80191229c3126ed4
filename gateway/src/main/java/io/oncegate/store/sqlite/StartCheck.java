package io.oncegate.store.sqlite;

import io.oncegate.store.CommonSettings;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreIdentity;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which store a gateway has found at its start, and whether records are missing. */
record StartCheck(Path directory, CommonSettings settings, @Nullable LossNote note, long now)
    implements Database.Amendment {
  private static final Logger LOG = LoggerFactory.getLogger(StartCheck.class);

  static final String ROWS_DELETED = "Another program deleted records from the embedded store.";

  @Override
  public StoreFacts apply(Database.Contents found) throws StoreException {
    StoreFacts stored = found.facts();
    String noted = note == null ? null : note.storeId();
    String pin = settings.pinnedId();
    StoreIdentity identity = stored == null ? newIdentity(found, noted, pin) : stored.identity();
    if (noted != null && !identity.continues(noted)) {
      // The note's finding holds until it is accepted, and then this store stands for that one.
      List<String> earlier =
          Stream.concat(identity.earlierIds().stream(), Stream.of(noted)).toList();
      identity = new StoreIdentity(identity.id(), earlier, identity.inherited(), identity.since());
    }
    if (pin != null && !identity.continues(pin)) {
      String other =
          "The embedded store in %s has the id %s, but store.id is %s."
              .formatted(directory, identity.id(), pin);
      if (!settings.allowLoss()) {
        throw StoreException.refusal(
            other
                + " Retries of keys that the other store holds would be sent again. Point store.path at that store or, if this is the right one, set store.id to its id.");
      }
      LOG.warn("{} store.allow_loss lets it start.", other);
    }
    String loss = loss(found);
    StoreFacts facts =
        new StoreFacts(
            identity,
            loss,
            stored == null ? 0 : stored.intactSince(),
            stored == null ? 0 : stored.mark(),
            found.millis(),
            false);
    return loss == null || isKnownLoss(found)
        ? facts
        : facts.withLoss(loss, Math.max(now, found.millis() + 1));
  }

  /**
   * Whether nothing has gone missing since the loss that the file tells of. A note may be of a
   * later one, which a crash kept out of the file.
   */
  private boolean isKnownLoss(Database.Contents found) {
    StoreFacts stored = found.facts();
    return stored != null
        && stored.intactSince() > 0
        && note == null
        && !stored.rowsDeleted()
        && !found.isBackup();
  }

  private StoreIdentity newIdentity(
      Database.Contents found, @Nullable String noted, @Nullable String pin) {
    String id = noted != null ? noted : pin != null ? pin : UUID.randomUUID().toString();
    return new StoreIdentity(id, List.of(), found.hasRecords(), Math.max(now, found.millis()));
  }

  private @Nullable String loss(Database.Contents found) {
    StoreFacts stored = found.facts();
    if (stored != null && stored.loss() != null) {
      return stored.loss();
    }
    if (note != null) {
      return note.finding();
    }
    if (stored != null && stored.rowsDeleted()) {
      return ROWS_DELETED;
    }
    if (found.isBackup()) {
      return "The embedded store was restored from a backup, which lacks the keys that were first used after it.";
    }
    if (stored == null && !found.hasRecords() && settings.pinnedId() != null) {
      return "The embedded store is empty, although store.id names one that was in use. That is expected only at the very first start.";
    }
    return null;
  }
}
