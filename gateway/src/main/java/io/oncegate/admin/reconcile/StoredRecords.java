package io.oncegate.admin.reconcile;

import io.oncegate.admin.records.RecordJson;
import io.oncegate.config.Config;
import io.oncegate.core.record.AuditEntry;
import io.oncegate.operator.RecordFilter;
import io.oncegate.operator.RecordReader;
import io.oncegate.operator.RecordSnapshot;
import io.oncegate.reconcile.RecordSource;
import io.oncegate.store.AuditLog;
import io.oncegate.store.AuditLog.AuditCursor;
import io.oncegate.store.AuditLog.AuditPage;
import io.oncegate.store.AuditLog.AuditQuery;
import io.oncegate.store.OpenIndex.OpenEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** An upstream's records from the store, in the form in which the command gets them. */
record StoredRecords(RecordReader reader, String upstream, Config config) implements RecordSource {
  private static final int PAGE_RECORDS = 1000;

  @Override
  public void open(Consumer<JsonNode> each) {
    RecordFilter all = RecordFilter.ofUpstream(upstream);
    OpenEntry next = null;
    do {
      next =
          reader
              .list(all, next, PAGE_RECORDS, found -> each.accept(RecordJson.listed(found, config)))
              .next();
    } while (next != null);
  }

  @Override
  public List<JsonNode> find(List<String> scope, List<String> keys) {
    List<JsonNode> records = new ArrayList<>();
    reader.findKeys(
        upstream,
        scope,
        keys,
        (key, found) -> {
          if (found instanceof RecordSnapshot.Loaded) {
            records.add(RecordJson.listed(found, config));
          }
        });
    return records;
  }

  @Override
  public boolean verdicts(int limit, Consumer<PastVerdict> each) {
    boolean readable = true;
    AuditCursor next = null;
    int count = 0;
    do {
      AuditPage page =
          reader.audit(
              new AuditQuery(upstream, null, null, null, null, next, AuditLog.MAX_PAGE_ENTRIES));
      for (AuditEntry entry : page.entries()) {
        each.accept(
            new PastVerdict(
                entry.type().label(), entry.recordKey().scope(), entry.recordKey().key()));
        count++;
      }
      readable &= page.unreadable().isEmpty();
      next = page.next();
    } while (next != null && count < limit);
    return readable;
  }
}
