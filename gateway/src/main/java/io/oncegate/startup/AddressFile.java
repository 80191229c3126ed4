package io.oncegate.startup;

import io.netty.util.NetUtil;
import io.oncegate.config.diff.UpstreamSettings;
import io.oncegate.state.StateFolder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The file in the state folder that says in which store the keys served on one address are. */
final class AddressFile {
  private static final int MAX_TOKENS = 100;
  private static final List<String> WILDCARDS = List.of("0.0.0.0", "::");
  private static final List<String> LOOPBACKS = List.of("127.0.0.1", "::1");

  /**
   * The store that has one upstream's records.
   *
   * @param store its description, which holds no password
   * @param expiresAt when the last closed record expires, by this machine's clock
   * @param open whether it may have an open record, which never does
   */
  record StoreEntry(
      String upstream, String urlHash, String storeId, String store, long expiresAt, boolean open) {
    boolean hasRecords(long now) {
      return open || now < expiresAt;
    }

    boolean concerns(UpstreamSettings settings) {
      return settings.name().equals(upstream)
          || settings.formerNames().contains(upstream)
          || settings.urlHash().equals(urlHash);
    }
  }

  private final StateFolder folder;
  private final String name;
  private final ObjectNode json;
  private final String stored;

  private AddressFile(StateFolder folder, String name, ObjectNode json) {
    this.folder = folder;
    this.name = name;
    this.json = json;
    this.stored = json.toString();
  }

  /** The address's own file, then those of addresses at which the same callers may have arrived. */
  static List<String> namesFor(InetSocketAddress address) {
    String host = NetUtil.toAddressString(address.getAddress());
    return Stream.of(
            List.of(host), WILDCARDS, WILDCARDS.contains(host) ? LOOPBACKS : List.<String>of())
        .flatMap(List::stream)
        .distinct()
        .map(each -> "stores-" + each + "-" + address.getPort() + ".json")
        .toList();
  }

  static AddressFile read(StateFolder folder, String name) throws IOException {
    String text = folder.read(name);
    try {
      AddressFile file =
          new AddressFile(
              folder,
              name,
              text == null ? SettingsJson.object() : JsonMapper.shared().readTree(text).asObject());
      List<StoreEntry> unused = file.entries();
      return file;
    } catch (JacksonException e) {
      throw new IOException("it is damaged", e);
    }
  }

  List<StoreEntry> entries() {
    return json.path("upstreams").valueStream().map(AddressFile::entry).toList();
  }

  private static StoreEntry entry(JsonNode item) {
    return new StoreEntry(
        SettingsJson.text(item, "name"),
        SettingsJson.text(item, "url_hash"),
        SettingsJson.text(item, "store_id"),
        SettingsJson.text(item, "store"),
        item.required("expires_at").asLong(),
        item.required("open").asBoolean());
  }

  void remove(Predicate<StoreEntry> which) {
    if (json.has("upstreams")) {
      json.withArrayProperty("upstreams").removeIf(item -> which.test(entry(item)));
    }
  }

  void add(StoreEntry entry) {
    json.withArrayProperty("upstreams")
        .addObject()
        .put("name", entry.upstream())
        .put("url_hash", entry.urlHash())
        .put("store_id", entry.storeId())
        .put("store", entry.store())
        .put("expires_at", entry.expiresAt())
        .put("open", entry.open());
  }

  boolean hasSpent(String token) {
    return SettingsJson.texts(json, "spent_tokens").contains(token);
  }

  void spend(String token) {
    SettingsJson.addText(json, "spent_tokens", token, MAX_TOKENS);
  }

  void save() throws IOException {
    if (!json.toString().equals(stored)) {
      folder.write(name, json.toPrettyString() + "\n");
    }
  }
}
