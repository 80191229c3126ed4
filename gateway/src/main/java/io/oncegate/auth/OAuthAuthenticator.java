package io.oncegate.auth;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.policy.OnUnknown;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.policy.Redirects;
import io.oncegate.spi.Loop;
import io.oncegate.spi.UpstreamClient;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One event loop's access to an upstream's {@link TokenCache}. Whichever loop first finds the token
 * missing or old fetches the next one, for all of them.
 */
public final class OAuthAuthenticator implements Authenticator {
  private static final long MAX_ANSWER_MILLIS = 10_000;

  private final Loop loop;
  private final TokenCache cache;
  private final UpstreamClient endpoint;
  private final Request tokenRequest;
  private final Policy policy;
  private final int maxWaiters;

  /**
   * @param endpoint a client whose URL is the token URL
   * @param upstream the policy of the upstream's default route, whose timeouts a fetch takes
   */
  public OAuthAuthenticator(
      Loop loop,
      TokenCache cache,
      OAuthClient client,
      UpstreamClient endpoint,
      Policy upstream,
      int maxWaiters) {
    this.loop = loop;
    this.cache = cache;
    this.endpoint = endpoint;
    this.tokenRequest = client.tokenRequest("");
    this.policy = forFetch(upstream);
    this.maxWaiters = maxWaiters;
  }

  @Override
  public @Nullable Headers current() {
    long nowNanos = loop.nanoTime();
    Headers usable = cache.usable(nowNanos);
    if (usable != null) {
      fetchIfDue(nowNanos);
    }
    return usable;
  }

  @Override
  public void await(long patienceMillis, Consumer<Headers> ready, Consumer<String> failed) {
    long nowNanos = loop.nanoTime();
    long fetchMillis = policy.timeouts().connectMillis() + policy.timeouts().responseMillis();
    TokenWait waiter = new TokenWait(Math.min(patienceMillis, fetchMillis), ready, failed);
    TokenGrant known = cache.join(waiter, maxWaiters, nowNanos);
    if (known == null) {
      fetchIfDue(nowNanos);
    } else {
      waiter.accept(known);
    }
  }

  @Override
  public void onUnauthorized(Headers sent) {
    cache.drop(sent);
  }

  private void fetchIfDue(long nowNanos) {
    if (cache.tryStartFetch(nowNanos)) {
      endpoint.attempt(
          tokenRequest,
          policy,
          nowNanos + MILLISECONDS.toNanos(policy.timeouts().connectMillis()),
          policy.timeouts().responseMillis(),
          outcome -> {
            // A fetch that never finished would be the last one.
            TokenGrant grant = new TokenGrant.NoToken("the token endpoint's answer cannot be read");
            try {
              grant = TokenGrant.of(outcome);
            } finally {
              cache.finishFetch(grant, loop.nanoTime());
            }
          });
    }
  }

  /** A client reads only a policy's timeouts, limits and responses. */
  private static Policy forFetch(Policy upstream) {
    long answerMillis = Math.min(upstream.timeouts().responseMillis(), MAX_ANSWER_MILLIS);
    return new Policy(
        OnUnknown.HOLD,
        0,
        0,
        0,
        0,
        0,
        new Policy.Timeouts(upstream.timeouts().connectMillis(), answerMillis, answerMillis),
        new Policy.Limits(TokenGrant.MAX_BODY_BYTES, TokenGrant.MAX_BODY_BYTES),
        upstream.responses(),
        null,
        null,
        Redirects.NONE);
  }

  /** One request's wait, which either the fetch or its own timer ends. */
  private final class TokenWait implements Consumer<TokenGrant> {
    private final Consumer<Headers> ready;
    private final Consumer<String> failed;
    private final Loop.Timer timer;

    TokenWait(long patienceMillis, Consumer<Headers> ready, Consumer<String> failed) {
      this.ready = ready;
      this.failed = failed;
      this.timer = loop.schedule(Math.max(0, patienceMillis), this::giveUp);
    }

    @Override
    public void accept(TokenGrant grant) {
      loop.execute(
          () -> {
            timer.cancel();
            if (grant instanceof TokenGrant.Granted granted) {
              ready.accept(granted.headers());
            } else {
              failed.accept(((TokenGrant.NoToken) grant).cause());
            }
          });
    }

    private void giveUp() {
      if (cache.leave(this)) {
        failed.accept("the token endpoint gave no token in time");
      }
    }
  }
}
