package io.oncegate.store.codec;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.codec.UnreadableRecordException.Defect;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Seals payloads with AES-256-GCM, bound to their record's id and header. */
final class Keyring {
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final SecureRandom NONCES = new SecureRandom();

  /** A cipher is not thread-safe, and finding a new one costs more than sealing a record. */
  private static final ThreadLocal<Cipher> CIPHER = ThreadLocal.withInitial(Keyring::newCipher);

  private final List<SecretKeySpec> keys;

  Keyring(List<Bytes> keys) {
    if (keys.stream().anyMatch(key -> key.size() != KEY_BYTES)) {
      throw new IllegalArgumentException("An encryption key must have " + KEY_BYTES + " bytes.");
    }
    this.keys = keys.stream().map(key -> new SecretKeySpec(key.array(), "AES")).toList();
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  /** Returns the nonce, the ciphertext and the tag. */
  ByteBuffer seal(RecordId id, long header, ByteBuffer payload) {
    byte[] nonce = new byte[NONCE_BYTES];
    NONCES.nextBytes(nonce);
    ByteBuffer sealed = ByteBuffer.allocate(NONCE_BYTES + payload.remaining() + TAG_BYTES);
    try {
      cipher(Cipher.ENCRYPT_MODE, keys.get(0), nonce, id, header)
          .doFinal(payload, sealed.put(nonce));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    return sealed.flip();
  }

  Envelope open(RecordId id, long header, ByteBuffer sealed) throws UnreadableRecordException {
    if (sealed.remaining() < NONCE_BYTES + TAG_BYTES) {
      throw new UnreadableRecordException(
          id, "is damaged. Restore it from a backup.", Defect.LOCKED);
    }
    byte[] nonce = new byte[NONCE_BYTES];
    sealed.get(nonce);
    for (int place = 0; place < keys.size(); place++) {
      try {
        byte[] payload =
            cipher(Cipher.DECRYPT_MODE, keys.get(place), nonce, id, header)
                .doFinal(
                    sealed.array(), sealed.arrayOffset() + sealed.position(), sealed.remaining());
        return new Envelope(header, ByteBuffer.wrap(payload), place > 0);
      } catch (AEADBadTagException e) {
        // A record does not name its key, so the next one may fit.
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
    throw new UnreadableRecordException(
        id,
        "is encrypted with a key that this instance lacks. Add it to store.encryption_keys.",
        Defect.LOCKED);
  }

  private static Cipher cipher(int mode, SecretKeySpec key, byte[] nonce, RecordId id, long header)
      throws GeneralSecurityException {
    Cipher cipher = CIPHER.get();
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
    cipher.updateAAD(
        ByteBuffer.allocate(RecordId.BYTES + Envelope.HEADER_BYTES)
            .putLong(id.high())
            .putLong(id.low())
            .putLong(header)
            .array());
    return cipher;
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
