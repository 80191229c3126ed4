package io.oncegate.store;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.PathReader;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;

/**
 * One kind of store, and its settings under {@code store}.
 *
 * @param name as part of a sentence
 * @param address the setting that chooses this kind and says where the store is
 */
public record StoreType(String name, Section settings, Setting<?> address, SettingsReader reader) {
  /**
   * Reads the kind's own settings from the {@code store} section. The others are the same for all.
   */
  public interface SettingsReader {
    StoreSettings read(ConfigNode store, PathReader paths, CommonSettings common)
        throws ConfigException;
  }
}
