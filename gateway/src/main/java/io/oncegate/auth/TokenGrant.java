package io.oncegate.auth;

import io.oncegate.content.Allowance;
import io.oncegate.content.ContentCoding;
import io.oncegate.content.JsonText;
import io.oncegate.content.UnreadableContentException;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Response;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What came of a token request, as RFC 6749 describes in sections 5.1 and 5.2. */
sealed interface TokenGrant {
  int MAX_BODY_BYTES = 64 << 10;

  /** An access token, as the header that carries it. */
  record Granted(Headers headers, long lifeMillis) implements TokenGrant {
    private static final Pattern TOKEN = Pattern.compile("[!-~]([ -~]{0,16382}[!-~])?");
    private static final Pattern SECONDS = Pattern.compile("\\d{1,30}(\\.\\d{0,30})?");
    private static final long ASSUMED_LIFE_MILLIS = TimeUnit.MINUTES.toMillis(5);
    private static final long MAX_LIFE_MILLIS = TimeUnit.DAYS.toMillis(1);

    /** Servers have many names for a bearer token, so only what is known to be none is refused. */
    private static final Set<String> OTHER_TYPES = Set.of("mac", "dpop");

    private static TokenGrant from(JsonNode answer) {
      String token = answer.path("access_token").stringValue("");
      if (!TOKEN.matcher(token).matches()) {
        return new NoToken("the token endpoint's answer has no usable access_token");
      }
      if (OTHER_TYPES.contains(
          answer.path("token_type").stringValue("").toLowerCase(Locale.ROOT))) {
        return new NoToken("the token endpoint's token is not a bearer token");
      }
      return new Granted(
          Headers.of(OAuthClient.AUTHORIZATION, "Bearer " + token),
          lifeMillis(answer.path("expires_in")));
    }

    /** It is optional, and some servers write it as a string, or write 0 or -1 for "never". */
    private static long lifeMillis(JsonNode expiresIn) {
      String text = expiresIn.isNumber() ? expiresIn.toString() : expiresIn.stringValue("").strip();
      double seconds = SECONDS.matcher(text).matches() ? Double.parseDouble(text) : 0;
      return seconds > 0
          ? (long) Math.min(Math.max(seconds, 1) * 1000, (double) MAX_LIFE_MILLIS)
          : ASSUMED_LIFE_MILLIS;
    }
  }

  /** No token. The cause holds none of the endpoint's own words, which may repeat a secret. */
  record NoToken(String cause) implements TokenGrant {
    private static final Set<String> ERRORS =
        Set.of(
            "invalid_request",
            "invalid_client",
            "invalid_grant",
            "unauthorized_client",
            "unsupported_grant_type",
            "invalid_scope",
            "invalid_target",
            "access_denied");

    private static NoToken from(int status, JsonNode answer) {
      String error = answer.path("error").stringValue("");
      return new NoToken(
          "the token endpoint answered " + status + (ERRORS.contains(error) ? " " + error : ""));
    }
  }

  static TokenGrant of(Outcome outcome) {
    if (outcome instanceof Outcome.NotSent notSent) {
      return new NoToken("the token endpoint was not reached: " + notSent.cause());
    }
    if (!(outcome instanceof Outcome.Answered answered)) {
      return new NoToken("the token endpoint gave no answer: " + ((Outcome.Lost) outcome).cause());
    }
    Response response = answered.response();
    if (answered.overflow() != null) {
      answered.overflow().discard();
    }
    JsonNode answer = json(response);
    if (!response.isSuccess() || (answer.has("error") && !answer.has("access_token"))) {
      return NoToken.from(response.status(), answer);
    }
    return response.whole()
        ? Granted.from(answer)
        : new NoToken("the token endpoint's answer is over " + (MAX_BODY_BYTES >> 10) + " KiB");
  }

  private static JsonNode json(Response response) {
    try {
      return new JsonText(
              ContentCoding.decode(
                  response.headers(), response.body().array(), Allowance.upTo(MAX_BODY_BYTES)))
          .tree();
    } catch (JacksonException | UnreadableContentException notJson) {
      return MissingNode.getInstance();
    }
  }
}
