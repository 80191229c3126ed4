package io.oncegate.store.codec;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Stored;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Turns a record into the bytes that a store keeps, and back. Thread-safe. The format is permanent;
 * docs/formats.md describes it.
 *
 * <pre>
 * version (1) | revision (6) | flags (1) | payload, plain or sealed | checksum (4)
 * </pre>
 */
public final class RecordCodec {
  private static final int VERSION = 2;

  private final Keyring keyring;
  private final AuditCodec audit;
  private final KeptCodec kept;
  private final EventCodec events;

  /** The first key writes and all read. With none, records are written in the clear. */
  public RecordCodec(List<Bytes> encryptionKeys) {
    this.keyring = new Keyring(encryptionKeys);
    this.audit = new AuditCodec(keyring);
    this.kept = new KeptCodec(keyring);
    this.events = new EventCodec(keyring);
  }

  /** The codec of audit entries, under the same keys. */
  public AuditCodec audit() {
    return audit;
  }

  /** The codec of kept requests, under the same keys. */
  public KeptCodec kept() {
    return kept;
  }

  /** The codec of owed events, under the same keys. */
  public EventCodec events() {
    return events;
  }

  public byte[] encode(Stored record) {
    return Envelope.wrap(
        keyring, record.id(), VERSION, record.revision(), Format2Writer.write(record).toBuffer());
  }

  /**
   * The revision as a store sees it in any bytes. Those too short to have one, or with 0 there,
   * count as having the highest.
   */
  public static long revisionOf(byte[] stored) {
    long revision =
        stored.length < Envelope.HEADER_BYTES - 1
            ? 0
            : (ByteBuffer.wrap(Arrays.copyOf(stored, Envelope.HEADER_BYTES)).getLong() >>> 8)
                & KeyRecord.MAX_REVISION;
    return revision == 0 ? KeyRecord.MAX_REVISION : revision;
  }

  public Stored decode(RecordId id, byte[] stored) throws UnreadableRecordException {
    Envelope envelope = Envelope.open(keyring, id, 1, VERSION, stored);
    try {
      return envelope.format() == 1
          ? Format1Reader.read(id, revisionOf(stored), envelope.payload())
          : Format2Reader.read(id, revisionOf(stored), envelope.payload());
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      // The checksum held, so these are the bytes that their writer meant.
      throw UnreadableRecordException.newer(id);
    }
  }
}
