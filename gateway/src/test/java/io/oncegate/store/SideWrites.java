package io.oncegate.store;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.EventType;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.SideWrite;
import java.util.List;
import java.util.Random;

/** Kept requests and events for the tests of stores. A record's upstream names its receiver. */
public final class SideWrites {
  public static final String CREDENTIAL = "Bearer sk_live_kept";

  private SideWrites() {}

  /** A request with a random body, whose token is the record's revision. */
  public static KeptRequest kept(KeyRecord record, int bodyBytes) {
    byte[] body = new byte[bodyBytes];
    new Random(record.revision()).nextBytes(body);
    Headers headers = Headers.of("Authorization", CREDENTIAL, "X-Memo", "caf\u00e9");
    return new KeptRequest(
        record.id(),
        record.generation().number(),
        record.revision(),
        new Request("POST", "/payouts", "a=%20", headers, Bytes.wrap(body)),
        List.of(Bytes.utf8("certificate")));
  }

  public static String receiver(String upstream) {
    return upstream.replace("-", "");
  }

  public static Event event(KeyRecord record, long at) {
    return new Event(receiver(record.recordKey().upstream()), EventType.UNKNOWN, at, record);
  }

  /**
   * Also keeps the record's request, makes it due and backlog from {@code at}, and owes an event.
   */
  public static ConditionalWrite withEverything(ConditionalWrite write, long at) {
    KeyRecord record = write.record();
    return write
        .with(new SideWrite.Keep(kept(record, 100)))
        .with(new SideWrite.Schedule(record.recordKey().upstream(), at, at))
        .with(new SideWrite.Owe(event(record, at)));
  }
}
