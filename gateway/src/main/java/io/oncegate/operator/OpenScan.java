package io.oncegate.operator;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.StoreReply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A walk through the index of open records, which reads them a bounded batch at a time. */
final class OpenScan {
  /** Each record may keep a whole response, so few are held at once. */
  static final int MAX_BATCH = 50;

  private final BlockingStore store;
  private final DamagedRecords damaged;
  private final RecordFilter filter;
  private final long until;
  private final Deque<OpenIndex.OpenEntry> ahead = new ArrayDeque<>();
  private OpenIndex.@Nullable OpenEntry position;
  private boolean indexEnded;

  OpenScan(
      BlockingStore store,
      DamagedRecords damaged,
      RecordFilter filter,
      OpenIndex.@Nullable OpenEntry after) {
    this.store = store;
    this.damaged = damaged;
    this.filter = filter;
    // Fixed now, so that a key which is released and held again is not met a second time.
    long now = store.now();
    this.until = filter.end(now);
    this.position = after == null ? filter.start(now) : after;
  }

  boolean hasMore() {
    if (ahead.isEmpty() && !indexEnded) {
      ahead.addAll(
          store.listOpen(
              new OpenIndex.OpenQuery(
                  filter.upstream(), position, until, BlockingStore.INDEX_PAGE_ENTRIES)));
      indexEnded = ahead.size() < BlockingStore.INDEX_PAGE_ENTRIES;
    }
    return !ahead.isEmpty();
  }

  /** Reads one batch and returns at most {@code wanted} matches from it, possibly none. */
  List<RecordSnapshot> next(int wanted) {
    List<RecordId> ids = ahead.stream().limit(MAX_BATCH).map(OpenIndex.OpenEntry::id).toList();
    List<RecordSnapshot> matches = new ArrayList<>();
    for (StoreReply reply : store.readAll(ids)) {
      if (matches.size() == wanted) {
        break;
      }
      OpenIndex.OpenEntry entry = ahead.remove();
      position = entry;
      if (reply instanceof StoreReply.Failed failed) {
        matches.add(new RecordSnapshot.Unanswered(entry.id(), entry.upstream(), failed.cause()));
      } else if (reply instanceof StoreReply.Unreadable unreadable) {
        matches.add(damaged.describe(entry.id(), unreadable, entry));
      } else if (reply instanceof StoreReply.Found found
          && found.stored() instanceof KeyRecord record) {
        RecordSnapshot.Loaded seen = new RecordSnapshot.Loaded(record, found.now());
        if (filter.matches(seen)) {
          matches.add(seen);
        }
      }
    }
    return matches;
  }

  /** Where a later scan can go on; null if nothing is left. */
  OpenIndex.@Nullable OpenEntry rest() {
    return hasMore() ? position : null;
  }
}
