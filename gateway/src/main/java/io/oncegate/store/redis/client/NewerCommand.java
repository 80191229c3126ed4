package io.oncegate.store.redis.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.protocol.ProtocolKeyword;

/** Commands that Lettuce has no name for. */
public enum NewerCommand implements ProtocolKeyword {
  WAITAOF;

  @Override
  public byte[] getBytes() {
    return name().getBytes(US_ASCII);
  }
}
