package io.oncegate.config.load;

import static io.oncegate.config.load.CredentialsReader.HEADER_NAMES;
import static io.oncegate.config.yaml.ValueType.DURATION;
import static io.oncegate.config.yaml.ValueType.NODES;
import static io.oncegate.config.yaml.ValueType.TEXT;
import static io.oncegate.config.yaml.ValueType.choice;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.NodeSchema;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.config.yaml.Values;
import io.oncegate.core.message.Bytes;
import io.oncegate.webhook.HeaderItems;
import io.oncegate.webhook.SignatureScheme;
import io.oncegate.webhook.SignedText;
import io.oncegate.webhook.Verifier;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Declares and reads {@code verify}: a webhook sender's secrets, and how it signs. */
final class VerifyReader {
  private enum SecretEncoding {
    TEXT,
    BASE64
  }

  static final String EXAMPLE = "verify: {secrets: [\"${WEBHOOK_SECRET}\"]}";

  private static final String SECRET_PREFIX = "whsec_";

  private static final Section KEYS = new Section();
  private static final Setting<List<ConfigNode>> SECRETS =
      KEYS.add(
          "secrets", NODES, "The sender's signing secrets. Any will do; empty ones are skipped.");
  private static final Setting<SecretEncoding> SECRET_ENCODING =
      KEYS.add(
          "secret_encoding",
          choice(SecretEncoding.class),
          "text",
          "Whether a secret is used as written, or decoded from base64 after an optional whsec_.");
  private static final Setting<List<String>> HEADER =
      KEYS.add(
          "header",
          HEADER_NAMES,
          "The header with the signature, under each of its names. Setting it replaces the preset's whole scheme.");
  private static final Setting<String> SEPARATOR =
      KEYS.add("separator", TEXT, "What stands between that header's items, if it has several.");
  private static final Setting<String> PREFIX =
      KEYS.add("prefix", TEXT, "What stands before a signature, such as sha256=.");
  private static final Setting<SignedText> SIGNED =
      KEYS.add(
          "signed",
          ValueType.parsedBy(SignedText::parse),
          SignedText.BODY,
          "The text that is signed, with {body} and, if the sender signs them, {id} and {timestamp}.");
  private static final Setting<SignatureScheme.Algorithm> ALGORITHM =
      KEYS.add(
          "algorithm",
          choice(SignatureScheme.Algorithm.class),
          "sha256",
          "The hash function of the HMAC.");
  private static final Setting<SignatureScheme.Encoding> ENCODING =
      KEYS.add(
          "encoding", choice(SignatureScheme.Encoding.class), "hex", "How a signature is written.");
  private static final Setting<List<String>> ID_HEADER =
      KEYS.add("id_header", HEADER_NAMES, "The header with {id}.");
  private static final Setting<List<String>> TIMESTAMP_HEADER =
      KEYS.add("timestamp_header", HEADER_NAMES, "The header with {timestamp}, a Unix time.");
  private static final Setting<String> TIMESTAMP_PREFIX =
      KEYS.add(
          "timestamp_prefix",
          TEXT,
          "What stands before {timestamp} if it is an item of the signature's header, such as t=.");
  private static final Setting<Long> TOLERANCE =
      KEYS.add("tolerance", DURATION, "5m", "How far {timestamp} may be from the gateway's clock.");

  static final Section SETTINGS = new Section();
  static final Setting<ConfigNode> VERIFY =
      SETTINGS.add(
          "verify",
          ValueType.node(
              new NodeSchema.ScalarOr(
                  new NodeSchema.Scalar(
                      "{\"enum\": [false, \"false\", \"no\", \"off\"]}", VerifyReader::requireOff),
                  KEYS)),
          "How the signatures of inbound webhooks are checked, or false to leave that to the handler.");

  private VerifyReader() {}

  static Verifier read(ConfigNode own, ConfigNode preset) throws ConfigException {
    // Another header means another sender, which the rest of the preset's scheme would not fit.
    ConfigNode verify = HEADER.isSet(own) ? own : own.over(preset);
    return new Verifier(scheme(verify), secrets(verify));
  }

  /** Does not quote the value, which may be a secret in the wrong place. */
  private static ConfigNode requireOff(ConfigNode node) throws ConfigException {
    if (node.isSet()
        && !(node.value() instanceof ConfigNode.Text
            && Set.of("false", "no", "off").contains(Values.lowerCase(node)))) {
      throw node.error("write " + EXAMPLE + ", or verify: false");
    }
    return node;
  }

  private static SignatureScheme scheme(ConfigNode verify) throws ConfigException {
    List<String> header = HEADER.read(verify);
    if (header.isEmpty()) {
      throw HEADER.node(verify).error("is required: name the header that holds the signature");
    }
    HeaderItems signatures =
        new HeaderItems(header, SEPARATOR.readOr(verify, ""), PREFIX.readOr(verify, ""));
    HeaderItems id = wholeHeader(ID_HEADER.read(verify));
    HeaderItems timestamp = timestamp(verify, signatures);
    requireBothOrNeither(verify, SignedText.ID, id, ID_HEADER.name());
    requireBothOrNeither(
        verify,
        SignedText.TIMESTAMP,
        timestamp,
        TIMESTAMP_HEADER.name() + " or " + TIMESTAMP_PREFIX.name());
    if (timestamp == null && TOLERANCE.isSet(verify)) {
      throw TOLERANCE.node(verify).error("cannot be checked: this scheme signs no timestamp");
    }
    return new SignatureScheme(
        signatures,
        SIGNED.read(verify),
        ALGORITHM.read(verify),
        ENCODING.read(verify),
        id,
        timestamp,
        TOLERANCE.read(verify));
  }

  private static @Nullable HeaderItems timestamp(ConfigNode verify, HeaderItems signatures)
      throws ConfigException {
    if (!TIMESTAMP_PREFIX.isSet(verify)) {
      return wholeHeader(TIMESTAMP_HEADER.read(verify));
    }
    if (TIMESTAMP_HEADER.isSet(verify) || signatures.separator().isEmpty()) {
      throw TIMESTAMP_PREFIX
          .node(verify)
          .error(
              "marks an item of the signature's header, so it needs separator and no timestamp_header");
    }
    return new HeaderItems(
        signatures.names(), signatures.separator(), TIMESTAMP_PREFIX.read(verify));
  }

  private static @Nullable HeaderItems wholeHeader(List<String> names) {
    return names.isEmpty() ? null : new HeaderItems(names, "", "");
  }

  /** A value that is read but not signed would seem to be checked, and anyone could change it. */
  private static void requireBothOrNeither(
      ConfigNode verify, String placeholder, @Nullable HeaderItems place, String settings)
      throws ConfigException {
    if (SIGNED.read(verify).parts().contains(placeholder) != (place != null)) {
      throw SIGNED
          .node(verify)
          .error(
              place == null
                  ? "holds " + placeholder + ", so set " + settings
                  : "must hold " + placeholder + ", since " + settings + " is set");
    }
  }

  /** Anyone can sign with an empty secret, so "${OLD_SECRET:-}" between rotations is skipped. */
  private static List<Bytes> secrets(ConfigNode verify) throws ConfigException {
    boolean base64 = SECRET_ENCODING.read(verify) == SecretEncoding.BASE64;
    List<Bytes> secrets = new ArrayList<>();
    for (ConfigNode node : SECRETS.read(verify)) {
      String text = node.text().strip();
      String bare = text.startsWith(SECRET_PREFIX) ? text.substring(SECRET_PREFIX.length()) : text;
      if (!bare.isEmpty()) {
        secrets.add(base64 ? decoded(node, bare) : Bytes.utf8(text));
      }
    }
    if (secrets.isEmpty()) {
      throw SECRETS
          .node(verify)
          .error("needs the sender's signing secret, which cannot be empty, as in " + EXAMPLE);
    }
    return List.copyOf(secrets);
  }

  private static Bytes decoded(ConfigNode node, String base64) throws ConfigException {
    try {
      return Bytes.wrap(Base64.getDecoder().decode(base64));
    } catch (IllegalArgumentException e) {
      // The decoder's own message names a character of the secret.
      throw node.error(
          "is not base64 after an optional whsec_; for a sender that signs with the secret as written, set secret_encoding: text");
    }
  }
}
