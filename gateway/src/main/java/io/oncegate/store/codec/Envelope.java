package io.oncegate.store.codec;

import io.oncegate.core.record.RecordId;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The bytes around every stored payload. The header is never encrypted; with the record's id it is
 * the associated data, so a sealed payload of one format cannot pass for another's.
 *
 * <pre>
 * format (1) | number (6) | flags (1) | payload, plain or sealed | checksum (4)
 * </pre>
 *
 * @param payload ready to be read
 * @param underOldKey whether another key than the first has opened it
 */
record Envelope(long header, ByteBuffer payload, boolean underOldKey) {
  static final int HEADER_BYTES = 8;

  // Records have the formats from 1 upwards.
  static final int AUDIT_ENTRY = 0xa1;
  static final int KEPT_REQUEST = 0xa2;
  static final int EVENT = 0xa3;

  private static final int SEALED = 1;
  private static final int CHECKSUM_BYTES = 4;
  private static final long NUMBER_BITS = (1L << 48) - 1;

  int format() {
    return (int) (header >>> 56);
  }

  /** A revision, a time or a generation, as the format says. */
  long number() {
    return (header >>> 8) & NUMBER_BITS;
  }

  boolean wasSealed() {
    return (header & SEALED) != 0;
  }

  /** Seals the payload if the keyring has a key. */
  static byte[] wrap(Keyring keyring, RecordId id, int format, long number, ByteBuffer payload) {
    long header =
        (long) format << 56 | (number & NUMBER_BITS) << 8 | (keyring.isEmpty() ? 0 : SEALED);
    ByteBuffer content = keyring.isEmpty() ? payload : keyring.seal(id, header, payload);
    ByteBuffer stored = ByteBuffer.allocate(HEADER_BYTES + content.remaining() + CHECKSUM_BYTES);
    stored.putLong(header).put(content);
    return stored.putInt(checksum(id, stored.array(), stored.position())).array();
  }

  /** Accepts the formats from {@code oldest} to {@code newest}. */
  static Envelope open(Keyring keyring, RecordId id, int oldest, int newest, byte[] stored)
      throws UnreadableRecordException {
    int end = stored.length - CHECKSUM_BYTES;
    ByteBuffer buffer = ByteBuffer.wrap(stored);
    if (end < HEADER_BYTES || buffer.getInt(end) != checksum(id, stored, end)) {
      throw UnreadableRecordException.damaged(id);
    }
    Envelope outside = new Envelope(buffer.getLong(), buffer.limit(end), false);
    if (outside.format() < oldest
        || outside.format() > newest
        || (outside.header & 0xff) > SEALED) {
      throw UnreadableRecordException.newer(id);
    }
    return outside.wasSealed() ? keyring.open(id, outside.header, buffer) : outside;
  }

  /** Covers the id, so that a reply handed to the wrong call cannot pass for that call's record. */
  static int checksum(RecordId id, byte[] stored, int end) {
    CRC32C crc = new CRC32C();
    crc.update(id.toBytes());
    crc.update(stored, 0, end);
    return (int) crc.getValue();
  }
}
