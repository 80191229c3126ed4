package io.oncegate.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.EventLoopGroup;
import io.oncegate.app.Backends;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.sqlite.SqliteSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The store as the gateway gets it: behind the cache and the timer. */
class CachedContractTest extends StoreContract {
  private final List<String> calls = new CopyOnWriteArrayList<>();

  @TempDir Path directory;

  @Override
  protected Backend open(EventLoopGroup loops, List<Bytes> keys) throws StoreException {
    TelemetryListener events =
        new TelemetryListener() {
          @Override
          public void onStoreCall(String operation, boolean failed, long nanos) {
            calls.add(failed ? operation + " failed" : operation);
          }
        };
    return Backends.open(
        new SqliteSettings(directory, new CommonSettings(30_000, keys, false, null)),
        loops,
        events);
  }

  @Test
  void onlyTheFirstReplayReachesTheStoreWhicheverLoopServesTheRest() {
    KeyRecord claim = Samples.inFlight(Samples.recordKey(bank), now);
    KeyRecord done = Samples.completed(claim.recordKey(), now + Samples.WEEK_MILLIS);
    calls.clear();
    client.write(Samples.claim(claim));
    client.write(Samples.replace(claim, done));

    for (StoreClient retrying : List.of(client, otherClient, client)) {
      assertThat(StoreClient.found(retrying.write(Samples.claim(claim)))).isEqualTo(done);
      assertThat(retrying.get(done.id())).isEqualTo(done);
    }

    assertThat(calls).containsExactly("claim", "write", "claim");
  }

  @Test
  void aDurableReadIsNeverAnsweredFromTheCache() {
    KeyRecord done =
        client.put(Samples.completed(Samples.recordKey(bank), now + Samples.WEEK_MILLIS));
    client.get(done.id());
    calls.clear();

    assertThat(client.store().cached(done.id())).isEqualTo(done);
    assertThat(StoreClient.found(client.readDurably(done.id()))).isEqualTo(done);

    assertThat(calls).containsExactly("read");
  }

  @Test
  void failedCallsAreReportedAsSuch() {
    calls.clear();
    listed(bank);
    backend.close();

    client.read(new RecordId(1, 1));
    assertThatThrownBy(() -> client.index().count().join()).hasMessageContaining("closed");
    client.readKept(new RecordId(1, 1), 0);
    assertThatThrownBy(() -> backend.agenda().take(bank, 1, 1).join())
        .hasMessageContaining("closed");
    assertThatThrownBy(() -> backend.outbox().count().join()).hasMessageContaining("closed");

    assertThat(calls)
        .containsExactly(
            "list",
            "read failed",
            "census failed",
            "read_kept failed",
            "agenda failed",
            "outbox failed");
  }
}
