package io.oncegate.auth;

import io.oncegate.core.message.Headers;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The source, on one event loop, of the headers that prove the gateway to a provider. */
public interface Authenticator {
  /** For an upstream without {@code auth}. */
  Authenticator NONE = of(Headers.NONE);

  static Authenticator of(Headers fixed) {
    return () -> fixed;
  }

  /** The headers for a request that leaves now; null if it must {@link #await} them. */
  @Nullable Headers current();

  /**
   * Calls exactly one of the two, on the loop, after returning, and within the patience or the time
   * that a fetch may take, whichever is less.
   *
   * @param failed gets the cause, in a few words that hold no secret
   */
  default void await(long patienceMillis, Consumer<Headers> ready, Consumer<String> failed) {
    throw new IllegalStateException("Fixed headers are always at hand.");
  }

  /** The provider has answered 401 to a request with these headers. */
  default void onUnauthorized(Headers sent) {}
}
