package io.oncegate.auth;

import io.oncegate.core.message.Headers;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One upstream's access token and the one fetch that may be under way, shared by all event loops. A
 * request that finds a fresh token takes no lock.
 */
public final class TokenCache {
  private static final Logger LOG = LoggerFactory.getLogger(TokenCache.class);

  private static final long FIRST_PAUSE_MILLIS = 500;
  private static final long MAX_PAUSE_MILLIS = 16_000;

  /**
   * A token is renewed in the last quarter of its life, but no earlier than this before its end.
   */
  private static final long MAX_RENEWAL_MILLIS = TimeUnit.MINUTES.toMillis(5);

  /** Nor is it used in the last tenth, up to this long, since it must last until it is read. */
  private static final long MAX_MARGIN_MILLIS = 30_000;

  private record Token(Headers headers, long renewAtNanos, long endAtNanos) {}

  private final String upstream;
  private final Set<Consumer<TokenGrant>> waiters = new LinkedHashSet<>();
  private volatile @Nullable Token token;
  private boolean fetching;
  private TokenGrant.@Nullable NoToken lastFailure;
  private long pauseMillis;
  private long pausedUntilNanos;

  public TokenCache(String upstream) {
    this.upstream = upstream;
  }

  @Nullable Headers usable(long nowNanos) {
    Token held = token;
    return held != null && nowNanos - held.endAtNanos() < 0 ? held.headers() : null;
  }

  /** Whether the caller must now fetch a token, and then report to {@link #finishFetch}. */
  boolean tryStartFetch(long nowNanos) {
    if (isFresh(nowNanos)) {
      return false;
    }
    synchronized (this) {
      if (fetching || isFresh(nowNanos) || isPaused(nowNanos)) {
        return false;
      }
      fetching = true;
      return true;
    }
  }

  /**
   * Has the waiter told of the next fetch's result, on any thread, unless there is an answer
   * already. That is returned; after null, the caller must {@link #tryStartFetch}.
   */
  synchronized @Nullable TokenGrant join(Consumer<TokenGrant> waiter, int limit, long nowNanos) {
    Headers usable = usable(nowNanos);
    if (usable != null) {
      return new TokenGrant.Granted(usable, 0);
    }
    if (isPaused(nowNanos)) {
      return lastFailure;
    }
    if (waiters.size() >= limit) {
      return new TokenGrant.NoToken("too many requests are waiting for an access token");
    }
    waiters.add(waiter);
    return null;
  }

  /** False if the waiter has been told, or is about to be. */
  synchronized boolean leave(Consumer<TokenGrant> waiter) {
    return waiters.remove(waiter);
  }

  void finishFetch(TokenGrant grant, long nowNanos) {
    List<Consumer<TokenGrant>> waiting;
    synchronized (this) {
      fetching = false;
      if (grant instanceof TokenGrant.Granted granted) {
        keep(granted, nowNanos);
      } else {
        pause((TokenGrant.NoToken) grant, nowNanos);
      }
      waiting = new ArrayList<>(waiters);
      waiters.clear();
    }
    waiting.forEach(waiter -> waiter.accept(grant));
  }

  /** A late 401 for an earlier token says nothing about the present one. */
  synchronized void drop(Headers refused) {
    Token held = token;
    if (held != null && held.headers().equals(refused)) {
      token = null;
    }
  }

  private void keep(TokenGrant.Granted granted, long nowNanos) {
    long life = granted.lifeMillis();
    token =
        new Token(
            granted.headers(),
            after(nowNanos, life - Math.min(life / 4, MAX_RENEWAL_MILLIS)),
            after(nowNanos, life - Math.min(life / 10, MAX_MARGIN_MILLIS)));
    if (lastFailure != null) {
      LOG.info("Upstream {} has an access token again", upstream);
    }
    lastFailure = null;
  }

  /** An earlier token stays in use for as long as it lasts. */
  private void pause(TokenGrant.NoToken failure, long nowNanos) {
    pauseMillis =
        lastFailure == null ? FIRST_PAUSE_MILLIS : Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS);
    pausedUntilNanos = after(nowNanos, pauseMillis);
    lastFailure = failure;
    LOG.warn("Upstream {} got no access token: {}", upstream, failure.cause());
  }

  private boolean isFresh(long nowNanos) {
    Token held = token;
    return held != null && nowNanos - held.renewAtNanos() < 0;
  }

  private boolean isPaused(long nowNanos) {
    return !fetching && lastFailure != null && nowNanos - pausedUntilNanos < 0;
  }

  private static long after(long nanos, long millis) {
    return nanos + TimeUnit.MILLISECONDS.toNanos(millis);
  }
}
