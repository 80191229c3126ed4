package io.oncegate.startup;

import io.oncegate.config.Config;
import io.oncegate.config.diff.UpstreamSettings;
import io.oncegate.content.Digest;
import java.util.List;

/**
 * The identity settings of a whole configuration.
 *
 * @param id equal on all instances that enforce the same settings
 * @param isShared whether other instances can use the store at the same time
 */
record Fleet(String id, List<UpstreamSettings> upstreams, boolean isShared) {
  private static final int ID_BYTES = 8;

  static Fleet of(Config config) {
    List<UpstreamSettings> upstreams =
        config.upstreams().stream().map(UpstreamSettings::of).toList();
    Digest id = new Digest("fleet");
    upstreams.stream()
        .filter(UpstreamSettings::keepsRecords)
        .map(SettingsJson::idOf)
        .sorted()
        .forEach(id::add);
    return new Fleet(id.finish(ID_BYTES).toHex(), upstreams, config.store().isShared());
  }

  List<UpstreamSettings> enforced() {
    return upstreams.stream().filter(UpstreamSettings::keepsRecords).toList();
  }

  boolean serves(String name) {
    return upstreams.stream().anyMatch(upstream -> upstream.name().equals(name));
  }

  /**
   * Whether a name has left the file, or now serves another provider than the one which this
   * upstream has.
   */
  boolean hasLeft(String name, UpstreamSettings heir) {
    return hasLost(name)
        || upstreams.stream()
            .anyMatch(upstream -> upstream.name().equals(name) && !upstream.knowsUrlOf(heir));
  }

  /** Whether no upstream has this name, or lists it in {@code formerly}. */
  boolean hasLost(String name) {
    return !serves(name)
        && upstreams.stream().noneMatch(upstream -> upstream.formerNames().contains(name));
  }
}
