package io.oncegate.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.oncegate.admin.http.Json;
import io.oncegate.admin.records.RecordJson;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.Event;
import io.oncegate.notify.Receiver;
import io.oncegate.operator.RecordSnapshot;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * An event in the form of Standard Webhooks. The id and the body depend on the event alone, so they
 * are the same on every try and from every instance.
 */
record EventMessage(String id, Bytes body) {
  private static final String ALGORITHM = "HmacSHA256";

  /** Always with three decimals, so that timestamps can be compared as text. */
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  static EventMessage of(String id, Event event) {
    return new EventMessage(
        id,
        Json.bytes(
            Json.object()
                .put("type", event.type().label())
                .put("timestamp", TIMESTAMP.format(Instant.ofEpochMilli(event.at())))
                .set(
                    "data",
                    RecordJson.inEvent(new RecordSnapshot.Loaded(event.record(), event.at())))));
  }

  /** One try, which is signed with its own time. */
  Request signedFor(Receiver receiver, Instant now) {
    String seconds = Long.toString(now.getEpochSecond());
    byte[] prefix = (id + "." + seconds + ".").getBytes(UTF_8);
    String signatures =
        receiver.keys().stream().map(key -> "v1," + sign(key, prefix)).collect(joining(" "));
    return new Request(
        "POST",
        receiver.path(),
        receiver.url().getRawQuery(),
        Headers.of(
            "Content-Type", "application/json",
            "User-Agent", "Oncegate",
            "webhook-id", id,
            "webhook-timestamp", seconds,
            "webhook-signature", signatures),
        body);
  }

  private String sign(Bytes key, byte[] prefix) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key.array(), ALGORITHM));
      mac.update(prefix);
      return Base64.getEncoder().encodeToString(mac.doFinal(body.array()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
