package io.oncegate.auth;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.config.Configs;
import io.oncegate.config.Upstream;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Response;
import io.oncegate.spi.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When tokens are fetched, used and given up, on a clock that the test moves. */
class TokenRenewalTest {
  private static final int MAX_WAITERS = 3;

  private final SteppedLoop loop = new SteppedLoop();
  private final Queue<Consumer<Outcome>> fetches = new ArrayDeque<>();
  private final List<String> heard = new ArrayList<>();
  private Authenticator tokens;

  @BeforeEach
  void connect() throws ConfigException {
    Upstream bank =
        Configs.bank(
            """
            callers: {billing: 0123456789abcdef}
            auth: {oauth2: {token_url: "https://bank.example/token", client_id: a, client_secret: b}}
            """);
    tokens =
        new OAuthAuthenticator(
            loop,
            new TokenCache("bank"),
            (OAuthClient) bank.auth(),
            (request, policy, sendBy, listen, then) -> fetches.add(then),
            bank.fallback().policy(),
            MAX_WAITERS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "expires_in":3600           | 3300  | 3570
          "expires_in":" 3600"        | 3300  | 3570
          "expires_in":3600.0         | 3300  | 3570
          "expires_in":40             | 30    | 36
          "expires_in":1893456000000  | 86100 | 86370
          "token_type":"BearerToken"  | 225   | 270
          "expires_in":0              | 225   | 270
          "expires_in":-1             | 225   | 270
          "expires_in":null           | 225   | 270
          "expires_in":"soon"         | 225   | 270
          "expires_in":{}             | 225   | 270
          """)
  void aTokenIsRenewedWhileItIsStillUsed(String member, int renewAtSeconds, int endAtSeconds) {
    await(1_000);
    answer(200, "{\"access_token\":\"one\"," + member + "}");

    loop.pass(renewAtSeconds * 1000L - 1);
    assertThat(current()).isEqualTo("Bearer one");
    assertThat(fetches).isEmpty();

    loop.pass((endAtSeconds - renewAtSeconds) * 1000L);
    assertThat(List.of(current(), current())).containsOnly("Bearer one");
    assertThat(fetches).hasSize(1);

    loop.pass(1);
    assertThat(tokens.current()).isNull();
    await(1_000);
    answer(200, "{\"access_token\":\"two\"}");
    assertThat(heard).containsExactly("Bearer one", "Bearer two");
    assertThat(fetches).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{\"access_token\":7}",
        "{\"access_token\":\"\"}",
        "{\"access_token\":\"a\\r\\nX-Admin: 1\"}",
        "{\"access_token\":\"é\"}",
        "{\"access_token\":\"a\",\"token_type\":\"DPoP\"}"
      })
  void anAnswerThatNoBearerHeaderCanCarryIsNoToken(String body) {
    await(1_000);
    answer(200, body);

    assertThat(heard).singleElement().asString().startsWith("the token endpoint");
    assertThat(tokens.current()).isNull();
  }

  @Test
  void aFailedRenewalLeavesTheTokenInUse() {
    await(1_000);
    answer(200, "{\"access_token\":\"one\",\"expires_in\":40}");
    loop.pass(31_000);
    tokens.current();
    answer(503, "");

    assertThat(current()).isEqualTo("Bearer one");
    assertThat(fetches).isEmpty();
  }

  @Test
  void eachFailureInARowDoublesThePauseUpToALimit() {
    for (long pause : new long[] {500, 1_000, 2_000, 4_000, 8_000, 16_000, 16_000}) {
      await(1_000);
      answer(500, "");
      loop.pass(pause - 1);
      await(1_000);
      assertThat(fetches).isEmpty();
      loop.pass(1);
    }
    assertThat(heard).hasSize(14).containsOnly("the token endpoint answered 500");

    await(1_000);
    answer(200, "{\"access_token\":\"one\"}");
    tokens.onUnauthorized(tokens.current());
    await(1_000);
    answer(500, "");
    loop.pass(500);
    await(1_000);
    assertThat(fetches).hasSize(1);
  }

  @Test
  void waitersAreLimitedInNumberAndTimeAndEachHearsOnce() {
    await(100);
    await(Long.MAX_VALUE);
    await(1_000);
    await(1_000);
    assertThat(heard).isEmpty();

    loop.pass(100);
    await(1_000);
    answer(200, "{\"access_token\":\"one\"}");
    loop.pass(60_000);

    assertThat(heard)
        .containsExactly(
            "too many requests are waiting for an access token",
            "the token endpoint gave no token in time",
            "Bearer one",
            "Bearer one",
            "Bearer one");
    assertThat(fetches).isEmpty();
  }

  private void await(long patienceMillis) {
    tokens.await(patienceMillis, headers -> heard.add(headers.first("Authorization")), heard::add);
  }

  private String current() {
    return tokens.current().first("Authorization");
  }

  private void answer(int status, String body) {
    fetches
        .remove()
        .accept(new Outcome.Answered(new Response(status, Headers.NONE, Bytes.utf8(body)), null));
    loop.pass(0);
  }

  /** A loop whose tasks run only when time passes. */
  private static final class SteppedLoop implements Loop {
    private record Task(long atMillis, Runnable work) {}

    private final List<Task> tasks = new ArrayList<>();
    private long nowMillis;

    void pass(long millis) {
      nowMillis += millis;
      tasks.sort(Comparator.comparingLong(Task::atMillis));
      while (!tasks.isEmpty() && tasks.get(0).atMillis() <= nowMillis) {
        tasks.remove(0).work().run();
      }
    }

    @Override
    public long nanoTime() {
      return MILLISECONDS.toNanos(nowMillis);
    }

    @Override
    public void execute(Runnable work) {
      schedule(0, work);
    }

    @Override
    public Timer schedule(long delayMillis, Runnable work) {
      Task task = new Task(nowMillis + delayMillis, work);
      tasks.add(task);
      return () -> tasks.remove(task);
    }
  }
}
