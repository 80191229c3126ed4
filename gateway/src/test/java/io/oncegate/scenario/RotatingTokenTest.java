package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** OAuth clients that draw a new token between two tries, from another instance. */
class RotatingTokenTest extends Scenario {
  private static final String GRANT = "grant_type=client_credentials";
  private static final String FORM = "Content-Type: application/x-www-form-urlencoded";

  private final RedisServer redis = own(RedisServer.start());
  private final String yaml =
      storeOn(redis.url())
          + """
      upstreams:
        bank: {url: "$provider", credentials: {token_route: POST /oauth/token}}
        sandbox: {url: "$provider/sandbox", credentials: {token_route: POST /oauth/token}}
      """;
  private final TestGateway issuing = gateway(yaml);
  private final TestGateway paying = gateway(yaml);

  static Stream<Arguments> clients() {
    String json = "Content-Type: application/json";
    String jsonGrant =
        "{\"grant_type\":\"client_credentials\",\"client_id\":\"%s\",\"client_secret\":\"%s\"}";
    return Stream.<BiFunction<String, String, List<String>>>of(
            (id, secret) ->
                List.of(GRANT, FORM, "Authorization: Basic " + base64(id + ":" + secret)),
            (id, secret) ->
                List.of("client_id=" + id + "&client_secret=" + secret + "&" + GRANT, FORM),
            (id, secret) -> List.of(jsonGrant.formatted(id, secret), json),
            (id, secret) ->
                List.of(
                    GRANT
                        + "&client_assertion=e30."
                        + base64("{\"sub\":\"" + id + "\",\"jti\":\"" + secret + "\"}")
                            .replace("=", "")
                        + "."
                        + secret,
                    FORM),
            (id, secret) ->
                List.of(
                    GRANT
                        + "&client_assertion=e30."
                        + base64("{\"iss\":\"platform\",\"org\":\"" + id + "\"}").replace("=", "")
                        + "."
                        + secret,
                    FORM),
            // Nothing but the secret names these clients.
            (id, secret) -> List.of(GRANT + "&client_secret=" + id, FORM),
            (id, secret) -> List.of(GRANT, FORM, "Authorization: Basic " + base64(":" + id)),
            (id, secret) -> List.of(GRANT + "&client_id=platform", FORM, "X-Tenant-Id: " + id))
        .map(Arguments::of);
  }

  @ParameterizedTest(name = "form {index}")
  @MethodSource("clients")
  void oneClientsTokensAreOneCredential(BiFunction<String, String, List<String>> request) {
    Message first = pay(draw("bank", 3600, request.apply("shop", "old-secret")));

    assertReplay(pay(draw("bank", 3600, request.apply("shop", "new-secret"))), first);
    assertProblem(
        pay(draw("bank", 3600, request.apply("rival", "old-secret"))), 403, "credential_mismatch");
    assertProblem(pay("made-up"), 403, "credential_mismatch");
    assertThat(provider.effects()).hasSize(1);
  }

  @Test
  void tokensOfAnotherGrantOrProviderAreCredentialsOfTheirOwn() {
    List<String> shop = List.of(GRANT + "&client_id=shop", FORM);
    pay(draw("bank", 3600, shop));
    assertProblem(pay(draw("sandbox", 3600, shop)), 403, "credential_mismatch");

    key += "-user";
    List<String> user = List.of("grant_type=refresh_token&client_id=shop", FORM);
    String token = draw("bank", 3600, user);
    Message first = pay(token);
    assertProblem(pay(draw("bank", 3600, user)), 403, "credential_mismatch");
    assertReplay(pay(token), first);
    assertThat(provider.effects()).hasSize(2);
  }

  @Test
  void anExpiredTokenGets401AndTheNextOneGetsTheAnswer() {
    List<String> shop = List.of(GRANT + "&client_id=shop", FORM);
    Message first = pay(draw("bank", 3600, shop));
    String brief = draw("bank", 1, shop);

    Message expired = Answers.retryUntil(401, () -> pay(brief));
    assertProblem(expired, 401, "token_expired");
    assertThat(expired.header("WWW-Authenticate")).contains("invalid_token");
    assertReplay(pay(draw("bank", 3600, shop)), first);
    assertThat(provider.effects()).hasSize(1);
  }

  @Test
  void aTokenIsNeverRecordedAndNeverStored() {
    List<String> keyed =
        List.of(GRANT + "&client_id=shop&client_secret=hunter2", FORM, "Idempotency-Key: " + key);
    String token = draw("bank", 3600, keyed);

    assertThat(draw("bank", 3600, keyed)).isNotEqualTo(token);
    String everything =
        redis.cli(
            "EVAL",
            "local all = {} for _, k in ipairs(redis.call('KEYS', '*:r:*')) do all[#all + 1] = k .. redis.call('GET', k) end return all",
            "0");
    assertThat(everything).contains("og:{").doesNotContain(token, "hunter2");
  }

  /** The request is its body, then its headers. */
  private String draw(String upstream, int seconds, List<String> request) {
    provider.next(
        Script.respond(
            200,
            "{\"access_token\":\"" + UUID.randomUUID() + "\",\"expires_in\":" + seconds + "}"));
    Message answer =
        issuing.call(
            "POST",
            "/" + upstream + "/oauth/token",
            request.get(0),
            request.stream().skip(1).toArray(String[]::new));
    assertAnswer(answer, 200, "unprotected");
    return answer.json().get("access_token").asString();
  }

  private Message pay(String token) {
    return paying.post("/bank/pay", key, BILL, "Authorization: Bearer " + token);
  }

  private static String base64(String text) {
    return Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
