package io.oncegate.auth;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.config.yaml.Warnings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Declares and reads an upstream's {@code callers}. No message here repeats a token. */
public final class CallersReader {
  static final String EXAMPLE = "callers: {billing: \"${BILLING_TOKEN}\"}";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}");

  public static final Section SETTINGS = new Section();
  public static final Setting<Map<String, ConfigNode>> CALLERS =
      SETTINGS.add(
          "callers",
          ValueType.mapOf(ValueType.listOf(SecretEntries.VALUE).schema()),
          "Who may use it: a name, and that caller's token or tokens. Any other request gets 401.");

  private CallersReader() {}

  /** Null if anybody may use the upstream. */
  public static @Nullable Callers read(ConfigNode upstream, Warnings warnings)
      throws ConfigException {
    ConfigNode callers = CALLERS.node(upstream);
    if (!SecretEntries.isWritten(callers, EXAMPLE)) {
      return null;
    }
    Map<String, String> namesByToken = new LinkedHashMap<>();
    for (Map.Entry<String, ConfigNode> caller :
        SecretEntries.read(callers, NAME, "up to 64 letters, digits and . _ @ -").entrySet()) {
      if (caller.getValue().items().isEmpty()) {
        throw caller.getValue().error("needs a token; to revoke them all, remove the caller");
      }
      for (ConfigNode written : caller.getValue().items()) {
        String other = namesByToken.putIfAbsent(token(written, warnings), caller.getKey());
        if (other != null) {
          throw written.error("repeats a token of " + other + "; each must be different");
        }
      }
    }
    return new Callers(namesByToken);
  }

  private static String token(ConfigNode node, Warnings warnings) throws ConfigException {
    String token = SecretEntries.text(node);
    if (!token.matches("[!-~]+")) {
      throw node.error("must be printable ASCII without spaces; leave out a scheme such as Bearer");
    }
    if (Callers.isShort(token)) {
      warnings.add(node, "is short enough to be guessed; `openssl rand -hex 24` makes a good one");
    }
    return token;
  }
}
