package io.oncegate.store.redis.queue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.RecordId;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An event's entry in an outbox: what is known of it without a key. The time comes first, so the
 * oldest sorts first. This is a permanent format.
 */
public record EventHandle(long at, RecordId recordId, String id) {
  private static final int FIXED_BYTES = Long.BYTES + RecordId.BYTES;

  /** Null for a member that no gateway has written. */
  static @Nullable EventHandle parse(Bytes entry) {
    if (entry.size() <= FIXED_BYTES) {
      return null;
    }
    ByteBuffer fields = ByteBuffer.wrap(entry.array());
    return new EventHandle(
        fields.getLong(),
        new RecordId(fields.getLong(), fields.getLong()),
        ISO_8859_1.decode(fields).toString());
  }

  public Bytes toBytes() {
    return Bytes.wrap(start(0).array());
  }

  /** The member that holds the event itself. */
  public Bytes followedBy(byte[] event) {
    return Bytes.wrap(start(1 + event.length).put((byte) 0).put(event).array());
  }

  private ByteBuffer start(int spareBytes) {
    return ByteBuffer.allocate(FIXED_BYTES + id.length() + spareBytes)
        .putLong(at)
        .put(recordId.toBytes())
        .put(id.getBytes(ISO_8859_1));
  }
}
