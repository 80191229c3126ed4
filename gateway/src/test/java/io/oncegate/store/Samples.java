package io.oncegate.store;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Generation;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.State;
import io.oncegate.identity.RecordIds;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Records for the tests of stores. */
public final class Samples {
  public static final long WEEK_MILLIS = Duration.ofDays(7).toMillis();
  public static final Response CREATED =
      new Response(
          201,
          Headers.of("Content-Type", "application/json", "X-Payment", "pay_1"),
          Bytes.utf8("{\"id\":\"pay_1\"}"));

  private static final AtomicLong REVISIONS = new AtomicLong(0x80ff_0000_0000L);

  private Samples() {}

  /** A record key that no other test has, with an id as scattered as a real one. */
  public static RecordKey recordKey(String upstream) {
    String key = UUID.randomUUID().toString();
    return new RecordKey(RecordIds.of(upstream, List.of(), key), upstream, List.of(), key);
  }

  /** A record with a new revision. */
  public static KeyRecord record(RecordKey recordKey, State state) {
    long claimedAt = 1_800_000_000_000L;
    Generation generation =
        new Generation(
            Binding.ofFormat1(Bytes.utf8("sixteen bytes..."), Bytes.utf8("8 bytes.")),
            0,
            recordKey.key(),
            claimedAt,
            30_000,
            WEEK_MILLIS);
    return new KeyRecord(
        recordKey,
        REVISIONS.incrementAndGet(),
        generation,
        state,
        List.of(HistoryEntry.of(HistoryEntry.Type.CLAIMED, claimedAt)));
  }

  public static KeyRecord inFlight(RecordKey recordKey, long leaseUntil) {
    return record(recordKey, new State.InFlight(7, leaseUntil, null));
  }

  public static KeyRecord unknown(RecordKey recordKey, long from) {
    return record(recordKey, new State.Unknown(from, from, null, 0, 0));
  }

  public static KeyRecord completed(RecordKey recordKey, long expiresAt) {
    return record(recordKey, new State.Completed(CREATED, false, expiresAt));
  }

  /** Creates the record, as a claim does, with a deadline that no test reaches. */
  public static ConditionalWrite claim(KeyRecord record) {
    return new ConditionalWrite(
        record.id(), ConditionalWrite.ABSENT, record, System.currentTimeMillis() + WEEK_MILLIS);
  }

  public static ConditionalWrite create(KeyRecord record) {
    return new ConditionalWrite(
        record.id(), ConditionalWrite.ABSENT, record, ConditionalWrite.ANY_TIME);
  }

  public static ConditionalWrite replace(KeyRecord read, KeyRecord next) {
    return new ConditionalWrite(read.id(), read.revision(), next, ConditionalWrite.ANY_TIME);
  }

  public static ConditionalWrite delete(KeyRecord read) {
    return new ConditionalWrite(read.id(), read.revision(), null, ConditionalWrite.ANY_TIME);
  }

  /** An AES-256 key that differs with the number. */
  public static Bytes key(int number) {
    byte[] key = new byte[32];
    Arrays.fill(key, (byte) number);
    return Bytes.wrap(key);
  }
}
