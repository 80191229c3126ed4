package io.oncegate.config.background;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.NodeSchema;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.core.policy.BackgroundRules;
import org.jspecify.annotations.Nullable;

/** Declares {@code background}, and reads it from a route's merged layers. */
public final class BackgroundReader {
  private static final Section AS_MAP = new Section();
  static final Setting<Long> RESEND_FOR =
      AS_MAP.add(
          "resend_for",
          ValueType.DURATION,
          "How long after a request was first sent the worker may resend it, on a route with on_unknown: resend.");

  public static final Section SETTINGS = new Section();
  static final Setting<ConfigNode> BACKGROUND =
      SETTINGS.add(
          "background",
          ValueType.node(
              new NodeSchema.ScalarOr(
                  ValueType.SWITCH.schema(),
                  new NodeSchema.Refined(AS_MAP, "{\"required\": [\"resend_for\"]}"))),
          "Keeps the request, so that the gateway settles an unknown outcome without a retry. With true it only makes lookups; with {resend_for: 1h} it also resends. Needs store.encryption_keys.");

  private BackgroundReader() {}

  /** Null where it is off. */
  public static @Nullable BackgroundRules read(ConfigNode route, int keptRequestBytes)
      throws ConfigException {
    ConfigNode background = BACKGROUND.node(route);
    return isOn(background)
        ? new BackgroundRules(RESEND_FOR.readOr(background, 0L), keptRequestBytes)
        : null;
  }

  static boolean isOn(ConfigNode background) throws ConfigException {
    if (!(background.value() instanceof ConfigNode.Entries)) {
      return background.isSet() && ValueType.SWITCH.reader().read(background);
    }
    if (!RESEND_FOR.isSet(background)) {
      throw background.error(
          "needs resend_for, as in {resend_for: 1h}; for lookups alone, write true");
    }
    return true;
  }
}
