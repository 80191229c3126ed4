package io.oncegate.loadtest.chaos.settings;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options of one run, after validation.
 *
 * @param set the gateway settings that the user changed, by dotted path
 * @param upgradeFrom the launcher of the build that the gateways start as
 */
public record ChaosSettings(
    long seed,
    int actions,
    int faults,
    StoreTopology topology,
    int pauseMillis,
    String redisServer,
    Map<String, String> set,
    @Nullable String upgradeFrom,
    boolean rename) {

  /** Whether the gateways are replaced one at a time, in place of a schedule of faults. */
  public boolean rollsOut() {
    return upgradeFrom != null || rename;
  }
}
