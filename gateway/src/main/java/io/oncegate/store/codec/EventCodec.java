package io.oncegate.store.codec;

import io.oncegate.core.message.EventType;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Stored;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an owed event into the bytes that a store keeps, and back. Thread-safe. The format is
 * permanent; docs/formats.md describes it. The {@link Envelope}'s number is the event's timestamp.
 */
public final class EventCodec {
  private static final List<EventType> TYPES = List.of(EventType.values());

  private static final int TYPE = 1;
  private static final int RECEIVER = 2;
  private static final int REVISION = 3;
  private static final int RECORD = 4;

  private final Keyring keyring;

  EventCodec(Keyring keyring) {
    this.keyring = keyring;
  }

  public byte[] encode(Event event) {
    KeyRecord record = event.record();
    FieldWriter fields =
        FieldWriter.forRecord()
            .always(TYPE, TYPES.indexOf(event.type()))
            .text(RECEIVER, event.receiver())
            .number(REVISION, record.revision())
            .message(RECORD, Format2Writer.write(record));
    return Envelope.wrap(keyring, record.id(), Envelope.EVENT, event.at(), fields.toBuffer());
  }

  /** Null if it is damaged, under a key that this instance lacks, or of a later release's type. */
  public @Nullable Event decode(RecordId id, byte[] stored) {
    try {
      Envelope envelope = Envelope.open(keyring, id, Envelope.EVENT, Envelope.EVENT, stored);
      FieldReader fields = new FieldReader(envelope.payload(), RECORD);
      EventType type = Payloads.pick(TYPES, fields.number(TYPE));
      Stored subject =
          Format2Reader.read(
              id, fields.number(REVISION), ByteBuffer.wrap(fields.bytes(RECORD).array()));
      return subject instanceof KeyRecord record
          ? new Event(fields.text(RECEIVER), type, envelope.number(), record)
          : null;
    } catch (UnreadableRecordException | IllegalArgumentException e) {
      return null;
    }
  }
}
