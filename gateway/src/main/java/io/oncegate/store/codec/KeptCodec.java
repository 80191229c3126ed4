package io.oncegate.store.codec;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.RecordId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a kept request into the bytes that a store keeps, and back. Thread-safe. The format is
 * permanent; docs/formats.md describes it. The {@link Envelope}'s number is the generation.
 */
public final class KeptCodec {
  private static final int TOKEN = 1;
  private static final int METHOD = 2;
  private static final int PATH = 3;
  private static final int QUERY = 4;
  private static final int HEADER_NAME = 5;
  private static final int HEADER_VALUE = 6;
  private static final int CALLER = 7;
  private static final int BODY = 8;

  /** {@code underOldKey} says that another encryption key than the first has opened it. */
  public record DecodedRequest(KeptRequest request, boolean underOldKey) {}

  private final Keyring keyring;

  KeptCodec(Keyring keyring) {
    this.keyring = keyring;
  }

  /** Throws without an encryption key: a request holds credentials. */
  public byte[] encode(KeptRequest kept) {
    if (keyring.isEmpty()) {
      throw new IllegalStateException("A request cannot be kept without store.encryption_keys.");
    }
    Request request = kept.request();
    FieldWriter fields =
        FieldWriter.forRecord()
            .always(TOKEN, kept.token())
            .text(METHOD, request.method())
            .text(PATH, request.path())
            .textOrNull(QUERY, request.query())
            .headers(HEADER_NAME, HEADER_VALUE, request.headers());
    for (Bytes hash : kept.caller()) {
      fields.element(CALLER, hash);
    }
    fields.bytes(BODY, request.body());
    return Envelope.wrap(
        keyring, kept.id(), Envelope.KEPT_REQUEST, kept.generation(), fields.toBuffer());
  }

  /** Null unless one of the keys sealed it for this record and generation. */
  public @Nullable DecodedRequest decode(RecordId id, int generation, byte[] stored) {
    try {
      Envelope envelope =
          Envelope.open(keyring, id, Envelope.KEPT_REQUEST, Envelope.KEPT_REQUEST, stored);
      // Anyone who can write to the store could make a plain one, and have the worker send it.
      Payloads.require(envelope.wasSealed() && (int) envelope.number() == generation);
      FieldReader fields = new FieldReader(envelope.payload(), BODY);
      Request request =
          new Request(
              fields.text(METHOD),
              fields.text(PATH),
              fields.textOrNull(QUERY),
              fields.headers(HEADER_NAME, HEADER_VALUE),
              fields.bytes(BODY));
      return new DecodedRequest(
          new KeptRequest(
              id,
              generation,
              fields.number(TOKEN),
              request,
              fields.each(CALLER, Function.identity())),
          envelope.underOldKey());
    } catch (UnreadableRecordException | IllegalArgumentException e) {
      return null;
    }
  }
}
