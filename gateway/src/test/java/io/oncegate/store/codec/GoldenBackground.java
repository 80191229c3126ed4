package io.oncegate.store.codec;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.EventType;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.message.Stall;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.Notice;
import java.util.List;
import java.util.Map;

/** What {@code background-v1.txt} and {@code embedded-v4.sql} hold. Never change a value. */
public final class GoldenBackground {
  private static final long AT = GoldenRecords.AT;
  private static final KeyRecord UNKNOWN = GoldenRecords.all().get("unknown");

  public static final KeptRequest REQUEST =
      new KeptRequest(
          UNKNOWN.id(),
          3,
          -77,
          new Request(
              "POST",
              "/payouts/caf%C3%A9",
              "a=1&a=%20",
              Headers.of("Authorization", "Bearer sk_1", "x-memo", "\u00e9\u00ff", "X-Memo", ""),
              Bytes.wrap(new byte[] {0, -1, -61, 40})),
          List.of(Bytes.EMPTY, Bytes.utf8("certificate")));

  public static final KeyRecord WAITING =
      UNKNOWN
          .withBackground(
              new Background(
                  new Background.Kept(-77, 96, AT),
                  Background.Resends.ALLOWED,
                  new Background.Next(Background.Step.RESEND, AT + 500),
                  null,
                  2,
                  1))
          .withNotice(new Notice(AT + 60, AT + 61));

  public static final Event EVENT = new Event("a1b2", EventType.UNKNOWN, AT + 61, WAITING);

  private GoldenBackground() {}

  static Map<String, KeyRecord> records() {
    return Map.of(
        "waiting",
        WAITING,
        "barred",
        WAITING.withBackground(
            new Background(
                new Background.Kept(0, 0, 0),
                Background.Resends.BARRED,
                new Background.Next(Background.Step.LOOKUP, AT + 900),
                Stall.CALLER_REFUSED,
                0,
                4)),
        "not-kept",
        UNKNOWN.withBackground(Background.NONE.withPlan(null, Stall.NOT_KEPT)),
        "settled",
        GoldenRecords.all()
            .get("completed")
            .withBackground(new Background(null, Background.Resends.NEVER, null, null, 3, 1))
            .withNotice(new Notice(0, AT + 99)));
  }
}
