package io.oncegate.config.load;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.content.Source;
import io.oncegate.webhook.Webhook;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Declares the section that marks a webhook preset, and reads whether an upstream is a webhook. */
final class WebhookReader {
  /** What only a preset may set. */
  static final Section PRESET_ONLY = new Section();

  private static final Section WEBHOOK =
      PRESET_ONLY.section("webhook", "Marks a preset that receives a sender's events.");
  private static final Setting<Map<String, ConfigNode>> PROBE =
      WEBHOOK.add(
          "probe",
          ValueType.NAMED_NODES,
          "Sources and their values in the sender's unsigned test of the address, which the gateway answers itself.");

  static final Setting<List<ConfigNode>> SCOPE =
      WEBHOOK.add(
          "scope",
          ValueType.NODES,
          "Sources that separate equal event ids, after those in the user's scope.");

  private WebhookReader() {}

  static boolean isWebhook(ConfigNode preset) {
    return WEBHOOK.node(preset).isSet();
  }

  /** Null for a provider. An upstream with no preset is a webhook if it has {@code verify}. */
  static @Nullable Webhook read(ConfigNode own, ConfigNode preset) throws ConfigException {
    ConfigNode verify = VerifyReader.VERIFY.node(own);
    if (verify.value() instanceof ConfigNode.Blank && !isWebhook(preset)) {
      throw verify.error("has no value; write " + VerifyReader.EXAMPLE + ", or remove the line");
    }
    boolean off = verify.isSet() && !(verify.value() instanceof ConfigNode.Entries);
    if (!WEBHOOK.node(preset).isSet()) {
      if (!verify.isSet()) {
        return null;
      }
      // Here `verify: false` is more likely meant for TLS than meant to empty every replay.
      if (preset.isSet() || off) {
        throw verify.error(
            "is about the signatures of inbound webhooks, and this upstream has no webhook preset; remove it");
      }
    } else if (!verify.isSet()) {
      throw verify.error(
          "is required with a webhook preset; add "
              + VerifyReader.EXAMPLE
              + " with the sender's signing secret, or verify: false if your handler checks every signature itself");
    }
    return new Webhook(
        off ? null : VerifyReader.read(verify, VerifyReader.VERIFY.node(preset)), probe(preset));
  }

  private static Map<Source, String> probe(ConfigNode preset) throws ConfigException {
    Map<Source, String> marks = new HashMap<>();
    for (Map.Entry<String, ConfigNode> mark : PROBE.read(preset).entrySet()) {
      marks.put(Source.parse(mark.getKey()), mark.getValue().text());
    }
    return Map.copyOf(marks);
  }
}
