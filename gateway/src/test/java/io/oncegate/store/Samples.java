package io.oncegate.store;

import io.oncegate.core.Bytes;
import io.oncegate.core.Headers;
import io.oncegate.core.KeyRecord;
import io.oncegate.core.Origin;
import io.oncegate.core.Response;
import io.oncegate.core.State;
import io.oncegate.core.Step;
import io.oncegate.core.Subject;
import io.oncegate.core.Write;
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

  /** A subject that no other test has, with an id as scattered as a real one. */
  public static Subject subject(String upstream) {
    String key = UUID.randomUUID().toString();
    return new Subject(RecordIds.of(upstream, List.of(), key), upstream, List.of(), key);
  }

  /** A record with a new revision. */
  public static KeyRecord record(Subject subject, State state) {
    long claimedAt = 1_800_000_000_000L;
    Origin origin =
        new Origin(
            Bytes.utf8("sixteen bytes..."),
            Bytes.utf8("8 bytes."),
            0,
            subject.key(),
            claimedAt,
            30_000,
            WEEK_MILLIS);
    return new KeyRecord(
        subject,
        REVISIONS.incrementAndGet(),
        origin,
        state,
        List.of(Step.of(Step.Kind.CLAIMED, claimedAt)));
  }

  public static KeyRecord inFlight(Subject subject, long leaseUntil) {
    return record(subject, new State.InFlight(7, leaseUntil, null));
  }

  public static KeyRecord unknown(Subject subject, long from) {
    return record(subject, new State.Unknown(from, from, null, 0, 0));
  }

  public static KeyRecord completed(Subject subject, long expiresAt) {
    return record(subject, new State.Completed(CREATED, false, expiresAt));
  }

  /** Creates the record, as a claim does, with a deadline that no test reaches. */
  public static Write claim(KeyRecord record) {
    return new Write(record.id(), Write.ABSENT, record, System.currentTimeMillis() + WEEK_MILLIS);
  }

  public static Write create(KeyRecord record) {
    return new Write(record.id(), Write.ABSENT, record, Write.ANY_TIME);
  }

  public static Write replace(KeyRecord read, KeyRecord next) {
    return new Write(read.id(), read.revision(), next, Write.ANY_TIME);
  }

  public static Write delete(KeyRecord read) {
    return new Write(read.id(), read.revision(), null, Write.ANY_TIME);
  }

  /** An AES-256 key that differs with the number. */
  public static Bytes key(int number) {
    byte[] key = new byte[32];
    Arrays.fill(key, (byte) number);
    return Bytes.wrap(key);
  }
}
