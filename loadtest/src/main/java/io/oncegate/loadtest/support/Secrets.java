package io.oncegate.loadtest.support;

import java.security.SecureRandom;
import java.util.Base64;

/** The keys of a run. */
public final class Secrets {
  private static final int KEY_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  /** 256 random bits in Base64. */
  public static String newKey() {
    byte[] key = new byte[KEY_BYTES];
    RANDOM.nextBytes(key);
    return Base64.getEncoder().encodeToString(key);
  }
}
