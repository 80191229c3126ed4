package io.oncegate.notify;

import static io.oncegate.config.yaml.ValueType.DURATION_OR_ZERO;
import static io.oncegate.config.yaml.ValueType.NODE;
import static io.oncegate.config.yaml.ValueType.NODES;
import static io.oncegate.config.yaml.ValueType.TEXT;
import static io.oncegate.config.yaml.ValueType.listOf;

import io.oncegate.config.yaml.ClientTls;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.PathReader;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.Spelling;
import io.oncegate.config.yaml.Urls;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.config.yaml.Warnings;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.EventType;
import io.oncegate.core.policy.Subscription;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Declares and reads {@code notify}. {@code upstreamNames} are those of the same file. */
public record NotifyReader(Collection<String> upstreamNames, PathReader paths, Warnings warnings) {
  /** A write stores one copy of its event for each receiver. */
  private static final int MAX_RECEIVERS = 16;

  private static final int MAX_SECRETS = 4;
  private static final String SECRET_PREFIX = "whsec_";

  /** The lengths that Standard Webhooks allows. */
  private static final int MIN_KEY_BYTES = 24;

  private static final int MAX_KEY_BYTES = 64;
  private static final String MAKE_ONE = "; make one with: echo whsec_$(openssl rand -base64 32)";

  private static final List<EventType> TYPES = List.of(EventType.values());
  private static final List<String> TYPE_NAMES = TYPES.stream().map(EventType::label).toList();

  private static final Section ENTRY = new Section();
  private static final Setting<URI> URL =
      ENTRY.add("url", TEXT.readBy(NotifyReader::url), "Where events are posted.");
  private static final Setting<List<ConfigNode>> SECRET =
      ENTRY.add(
          "secret",
          NODES,
          "Signs events as Standard Webhooks: whsec_ and 24 to 64 bytes in base64. Each of a list signs; empty ones are skipped.");
  private static final Setting<Long> AFTER =
      ENTRY.add(
          "after", DURATION_OR_ZERO, "1m", "How long a record is unknown before it is announced.");
  private static final Setting<List<EventType>> EVENTS =
      ENTRY.add(
          "events",
          listOf(ValueType.scalar(ValueType.oneOf(TYPE_NAMES), NotifyReader::type)),
          TYPE_NAMES.stream().filter(name -> !name.equals(EventType.COMPLETED.label())).toList(),
          "The types that are sent.");
  private static final Setting<List<ConfigNode>> UPSTREAMS =
      ENTRY.add("upstreams", NODES, "The upstreams whose records it hears of; all by default.");
  private static final Setting<ConfigNode> PROXY =
      ENTRY.add("proxy", NODE, "An egress proxy for events, http://[user:password@]host:port.");
  private static final Setting<ConfigNode> TLS =
      ENTRY.add("tls", ClientTls.TYPE, "TLS to the receiver.");

  public static final ValueType<List<ConfigNode>> TYPE =
      listOf(
          ValueType.node(ENTRY)
              .refined("{\"type\": \"object\", \"required\": [\"url\", \"secret\"]}"));

  public List<Receiver> read(List<ConfigNode> entries) throws ConfigException {
    if (entries.size() > MAX_RECEIVERS) {
      throw entries
          .get(MAX_RECEIVERS)
          .error("there may be " + MAX_RECEIVERS + " receivers at most");
    }
    List<Receiver> receivers = new ArrayList<>();
    Map<String, ConfigNode> byName = new HashMap<>();
    for (ConfigNode entry : entries) {
      Receiver receiver = receiver(entry);
      ConfigNode twin = byName.put(receiver.name(), URL.node(entry));
      if (twin != null) {
        throw URL.node(entry)
            .error(
                "is the same as %s; merge the entries, or tell them apart with a query such as ?for=bank"
                    .formatted(twin.name()));
      }
      receivers.add(receiver);
    }
    return List.copyOf(receivers);
  }

  private Receiver receiver(ConfigNode entry) throws ConfigException {
    URI url = URL.read(entry);
    ConfigNode tls = TLS.read(entry);
    if (!tls.entries().isEmpty() && !url.getScheme().equals("https")) {
      throw tls.error("needs an https:// url");
    }
    Set<EventType> types = Set.copyOf(EVENTS.read(entry));
    for (ConfigNode list : List.of(EVENTS.node(entry), UPSTREAMS.node(entry))) {
      if (list.isSet() && list.items().isEmpty()) {
        throw list.error("is empty, so nothing would be sent; leave it out for the default");
      }
    }
    if (AFTER.isSet(entry) && !types.contains(EventType.UNKNOWN)) {
      warnings.add(AFTER.node(entry), "has no effect: events does not list record.unknown");
    }
    return new Receiver(
        url,
        keys(SECRET.node(entry)),
        new Subscription(Receiver.nameOf(url), types, AFTER.read(entry)),
        Set.copyOf(UPSTREAMS.node(entry).list(name -> oneOf(name, upstreamNames, "an upstream"))),
        PROXY.isSet(entry) ? Urls.proxy(PROXY.read(entry)) : null,
        ClientTls.read(tls, paths));
  }

  private static URI url(ConfigNode node) throws ConfigException {
    URI url = Urls.read(node, "https", "http");
    if (url.getRawUserInfo() != null) {
      throw node.error("cannot hold a user or password; the signature shows who sent an event");
    }
    if (url.getRawFragment() != null) {
      throw node.error("cannot hold a fragment; write a # as %23");
    }
    return URI.create(url.toASCIIString());
  }

  private static List<Bytes> keys(ConfigNode secrets) throws ConfigException {
    List<Bytes> keys = new ArrayList<>();
    for (ConfigNode secret : secrets.items()) {
      if (!secret.text().isBlank()) {
        keys.add(key(secret));
      }
    }
    if (keys.isEmpty()) {
      throw secrets.error("is required" + MAKE_ONE);
    }
    if (keys.size() > MAX_SECRETS) {
      throw secrets.error("may list " + MAX_SECRETS + " secrets at most");
    }
    return List.copyOf(keys);
  }

  /** No error repeats any part of the secret. */
  private static Bytes key(ConfigNode secret) throws ConfigException {
    String text = secret.text().strip();
    if (!text.startsWith(SECRET_PREFIX)) {
      throw secret.error("must start with " + SECRET_PREFIX + MAKE_ONE);
    }
    byte[] key;
    try {
      key = Base64.getDecoder().decode(text.substring(SECRET_PREFIX.length()));
    } catch (IllegalArgumentException e) {
      throw secret.error("is not base64 after " + SECRET_PREFIX + MAKE_ONE);
    }
    if (key.length < MIN_KEY_BYTES || key.length > MAX_KEY_BYTES) {
      throw secret.error(
          "holds %d bytes, and must hold %d to %d%s"
              .formatted(key.length, MIN_KEY_BYTES, MAX_KEY_BYTES, MAKE_ONE));
    }
    return Bytes.wrap(key);
  }

  private static EventType type(ConfigNode node) throws ConfigException {
    return TYPES.get(TYPE_NAMES.indexOf(oneOf(node, TYPE_NAMES, "a type of event")));
  }

  private static String oneOf(ConfigNode node, Collection<String> valid, String kind)
      throws ConfigException {
    String name = node.text().strip();
    if (!valid.contains(name)) {
      throw node.error(
          "%s is not %s; the nearest is \"%s\" (valid here: %s)"
              .formatted(
                  node.quoted(), kind, Spelling.nearest(name, valid), String.join(", ", valid)));
    }
    return name;
  }
}
