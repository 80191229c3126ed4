package io.oncegate.identity;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * What a header is for, judged by its name. Records of format 2 are compared by this, so it never
 * changes.
 */
enum HeaderRole {
  /** Says who the caller is, or for which account it acts. */
  CREDENTIAL,
  /** May say so, but a caller can also get a new one between two tries. */
  SESSION,
  /** Chooses what the provider does. */
  OPERATION,
  OTHER;

  private static final Set<String> OPERATIONS =
      Set.of(
          "x-amz-target",
          "soapaction",
          "x-http-method-override",
          "x-http-method",
          "x-method-override");

  /** These and the next patterns read a name without its separators. */
  private static final Pattern CHANGES_WITH_EACH_TRY =
      Pattern.compile(
          ".*(idempoten|signature|hmac|digest|nonce|timestamp|trace|tracing|correlation|request|csrf|xsrf|captcha|securitytoken|s3sessiontoken|websocket).*|.*(sig|sign|date|time|expires)");

  private static final Pattern NAMES_A_CALLER =
      Pattern.compile(
          ".*(authorization|authentication|auth(?!or)|secret|password|credential).*"
              + "|.*(token|key|jwt|bearer|assertion|login|user|tenant|account|merchant|customer|organi[sz]ation|org|subscription|workspace|project|team|company|partner|realm|behalfof)(id|sid|uuid|name|code|number|slug)?"
              + "|.*(client|app|application|shop|store|site)(id|sid|uuid)");

  private static final Pattern NAMES_A_SESSION = Pattern.compile("cookie|.*session(id)?");

  private static final int MAX_NAME_CHARS = 128;
  private static final int MAX_REMEMBERED = 2_000;

  /** Callers choose names, so only the first few are remembered. */
  private static final Map<String, HeaderRole> KNOWN = new ConcurrentHashMap<>();

  static HeaderRole of(String name) {
    HeaderRole role = KNOWN.get(name);
    if (role == null) {
      role = name.length() > MAX_NAME_CHARS ? OTHER : judge(name.toLowerCase(Locale.ROOT));
      if (name.length() <= MAX_NAME_CHARS && KNOWN.size() < MAX_REMEMBERED) {
        KNOWN.put(name, role);
      }
    }
    return role;
  }

  private static HeaderRole judge(String name) {
    if (OPERATIONS.contains(name)) {
      return OPERATION;
    }
    String letters = name.replaceAll("[^a-z0-9]", "");
    if (CHANGES_WITH_EACH_TRY.matcher(letters).matches()) {
      return OTHER;
    }
    if (NAMES_A_CALLER.matcher(letters).matches()) {
      return CREDENTIAL;
    }
    return NAMES_A_SESSION.matcher(letters).matches() ? SESSION : OTHER;
  }
}
