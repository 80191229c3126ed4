package io.oncegate.config.load;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.PathReader;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.config.yaml.Warnings;
import io.oncegate.core.message.Bytes;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.StoreSettings;
import io.oncegate.store.StoreType;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Reads the {@code store} section: the settings that all stores share, and which kind is meant. */
record StoreReader(List<StoreType> types) {
  private static final int KEY_BYTES = 32;

  private static final Section SHARED = new Section();
  private static final Setting<Long> TIMEOUT =
      SHARED.add("timeout", ValueType.DURATION, "2s", "The limit on each store call.");
  private static final Setting<List<Bytes>> ENCRYPTION_KEYS =
      SHARED.add(
          "encryption_keys",
          ValueType.NODES.readBy(StoreReader::encryptionKeys),
          "AES-256 keys in base64. The first writes, and all read.");

  private static final Setting<Boolean> ALLOW_LOSS =
      SHARED.add(
          "allow_loss",
          ValueType.SWITCH,
          false,
          "Accepts a store that may lose records, and only reports a loss. For trials, and for services that are durable in their own way.");
  private static final Setting<String> ID =
      SHARED.add(
          "id",
          ValueType.TEXT.readBy(StoreReader::id),
          "The id that the store must have, for a gateway without a state folder.");

  Section settings() {
    Section all = new Section();
    types.forEach(type -> all.include(type.settings()));
    return all.include(SHARED);
  }

  StoreSettings read(ConfigNode store, PathReader paths, Warnings warnings) throws ConfigException {
    CommonSettings common =
        new CommonSettings(
            TIMEOUT.read(store),
            ENCRYPTION_KEYS.read(store),
            ALLOW_LOSS.read(store),
            ID.readOrNull(store));
    StoreType chosen =
        types.stream()
            .filter(type -> type.address().isSet(store))
            .findFirst()
            .orElse(types.get(types.size() - 1));
    for (StoreType other : types) {
      for (Setting<?> setting : other.settings().settings()) {
        if (!setting.isSet(store) || chosen.settings().settings().contains(setting)) {
          continue;
        }
        // Instances that were meant to share a store would each keep records of their own.
        if (!other.address().isSet(store)) {
          throw setting
              .node(store)
              .error(
                  "is a setting of %s, but store.%s is not set"
                      .formatted(other.name(), other.address().name()));
        }
        warnings.add(
            setting.node(store),
            "is not used, because store." + chosen.address().name() + " is set");
      }
    }
    return chosen.reader().read(store, paths, common);
  }

  private static String id(ConfigNode node) throws ConfigException {
    String id = node.text().strip();
    if (!id.matches("[A-Za-z0-9_.-]{1,64}")) {
      throw node.error(
          "must be 1 to 64 letters, digits, '-', '_' and '.'; `oncegate store status` prints it");
    }
    return id;
  }

  /** Keys after the first may be empty, so that "${OLD_KEY:-}" can stay between rotations. */
  private static List<Bytes> encryptionKeys(ConfigNode list) throws ConfigException {
    List<Bytes> keys = new ArrayList<>();
    for (ConfigNode key : list.items()) {
      if (keys.isEmpty() || !key.text().isBlank()) {
        keys.add(encryptionKey(key));
      }
    }
    return List.copyOf(keys);
  }

  private static Bytes encryptionKey(ConfigNode node) throws ConfigException {
    String base64 = node.text().strip().replace('-', '+').replace('_', '/');
    if (!base64.matches("[A-Za-z0-9+/]{43}=?")) {
      throw node.error(
          "is not " + KEY_BYTES + " bytes in base64; make a key with: openssl rand -base64 32");
    }
    return Bytes.wrap(Base64.getDecoder().decode(base64));
  }
}
