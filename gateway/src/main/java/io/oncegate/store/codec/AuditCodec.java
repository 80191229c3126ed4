package io.oncegate.store.codec;

import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.VerdictType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an audit entry into the bytes that a store keeps, and back. Thread-safe. The format is
 * permanent; docs/formats.md describes it.
 *
 * <pre>
 * record id (16) | version (1) | time (6) | flags (1) | payload, plain or sealed | checksum (4)
 * </pre>
 */
public final class AuditCodec {
  private static final List<VerdictType> TYPES = List.of(VerdictType.values());

  private static final int ACTION = 1;
  private static final int UPSTREAM = 2;
  private static final int SCOPE = 3;
  private static final int KEY = 4;
  private static final int REVISION = 5;
  private static final int STATUS = 6;
  private static final int ACTOR = 7;
  private static final int REASON = 8;
  private static final int BATCH = 9;

  /** Either an entry, or a sentence that says why there is none. */
  public record DecodedEntry(@Nullable AuditEntry entry, String problem) {}

  private static final DecodedEntry DAMAGED =
      new DecodedEntry(null, "They are damaged, or were not written by Oncegate.");
  private static final DecodedEntry NEWER =
      new DecodedEntry(
          null,
          "They are in a format that this version of Oncegate does not know. Upgrade this instance.");
  private static final DecodedEntry LOCKED =
      new DecodedEntry(
          null,
          "They are encrypted with a key that this instance lacks. Add it to store.encryption_keys.");

  private final Keyring keyring;

  AuditCodec(Keyring keyring) {
    this.keyring = keyring;
  }

  public byte[] encode(AuditEntry entry) {
    RecordKey recordKey = entry.recordKey();
    FieldWriter fields =
        FieldWriter.forRecord()
            .always(ACTION, TYPES.indexOf(entry.type()))
            .text(UPSTREAM, recordKey.upstream());
    recordKey.scope().forEach(value -> fields.text(SCOPE, value));
    fields
        .text(KEY, recordKey.key())
        .number(REVISION, entry.revision())
        .number(STATUS, entry.status())
        .text(ACTOR, entry.actor())
        .text(REASON, entry.reason())
        .textOrNull(BATCH, entry.batch());
    RecordId id = recordKey.id();
    byte[] envelope =
        Envelope.wrap(keyring, id, Envelope.AUDIT_ENTRY, entry.at(), fields.toBuffer());
    return ByteBuffer.allocate(RecordId.BYTES + envelope.length)
        .put(id.toBytes())
        .put(envelope)
        .array();
  }

  public DecodedEntry decode(byte[] stored) {
    if (stored.length < RecordId.BYTES) {
      return DAMAGED;
    }
    RecordId id = RecordId.of(stored);
    byte[] rest = Arrays.copyOfRange(stored, RecordId.BYTES, stored.length);
    try {
      Envelope envelope =
          Envelope.open(keyring, id, Envelope.AUDIT_ENTRY, Envelope.AUDIT_ENTRY, rest);
      return new DecodedEntry(read(id, envelope.number(), envelope.payload()), "");
    } catch (UnreadableRecordException e) {
      return switch (e.fault()) {
        case DAMAGED -> DAMAGED;
        case NEWER -> NEWER;
        case LOCKED -> LOCKED;
      };
    } catch (IllegalArgumentException e) {
      // The checksum held, so these are the bytes that their writer meant.
      return NEWER;
    }
  }

  private static AuditEntry read(RecordId id, long at, ByteBuffer payload) {
    FieldReader fields = new FieldReader(payload, BATCH);
    return new AuditEntry(
        at,
        Payloads.pick(TYPES, Math.min(fields.number(ACTION), TYPES.indexOf(VerdictType.OTHER))),
        new RecordKey(id, fields.text(UPSTREAM), fields.texts(SCOPE), fields.text(KEY)),
        fields.number(REVISION),
        fields.integer(STATUS),
        fields.text(ACTOR),
        fields.text(REASON),
        fields.textOrNull(BATCH));
  }
}
