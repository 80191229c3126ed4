package io.oncegate.webhook;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The check of a delivery's signature. Any of the secrets will do; none of them is empty. */
public record Verifier(SignatureScheme scheme, List<Bytes> secrets) {
  private static final Pattern UNIX_TIME = Pattern.compile("\\d{1,15}");

  /** A Unix time with this many digits is in milliseconds: in seconds it is millennia away. */
  private static final int MILLIS_DIGITS = 13;

  /** Why the delivery is refused, in a sentence free of its data; null if it is genuine. */
  public @Nullable String refusal(Request request, long nowMillis) {
    Headers headers = request.headers();
    List<String> offered = scheme.signatures().in(headers);
    if (offered.isEmpty()) {
      return "It has no signature in " + scheme.signatures() + ".";
    }
    String id = scheme.id() == null ? "" : scheme.id().onlyOneIn(headers);
    if (id == null) {
      return "It needs exactly one id in " + scheme.id() + ".";
    }
    boolean timed = scheme.timestamp() != null;
    String timestamp = scheme.timestamp() == null ? "" : scheme.timestamp().onlyOneIn(headers);
    if (timestamp == null || (timed && !UNIX_TIME.matcher(timestamp).matches())) {
      return "It needs exactly one Unix time in " + scheme.timestamp() + ".";
    }
    List<Bytes> text = scheme.signed().fill(id, timestamp, request.body());
    if (secrets.stream().noneMatch(secret -> scheme.matches(secret, text, offered))) {
      return "Its signature fits none of verify.secrets.";
    }
    if (timed && Math.abs(nowMillis - millis(timestamp)) > scheme.toleranceMillis()) {
      return "Its timestamp is further from the gateway's clock than verify.tolerance allows.";
    }
    return null;
  }

  private static long millis(String unixTime) {
    return Long.parseLong(unixTime) * (unixTime.length() < MILLIS_DIGITS ? 1000 : 1);
  }

  /** Leaves out the secrets, and even their lengths. */
  @Override
  public String toString() {
    return scheme.toString();
  }
}
