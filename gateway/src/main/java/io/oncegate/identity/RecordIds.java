package io.oncegate.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oncegate.core.RecordId;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.stream.Stream;

/** Derives record ids. The derivation is part of the stored format and never changes. */
public final class RecordIds {
  private RecordIds() {}

  public static RecordId of(String upstream, List<String> scope, String key) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String part :
          Stream.of(List.of("record", upstream), scope, List.of(key))
              .flatMap(List::stream)
              .toList()) {
        byte[] bytes = part.getBytes(UTF_8);
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        digest.update(bytes);
      }
      return RecordId.of(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
