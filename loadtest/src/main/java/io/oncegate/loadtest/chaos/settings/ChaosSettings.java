package io.oncegate.loadtest.chaos.settings;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options of one run, after validation.
 *
 * @param giveUpPercent the share of callers that try only once
 * @param receiverDownSeconds the least length of the receiver's long outage, or 0 for none
 * @param set the gateway settings that the user changed, by dotted path
 * @param upgradeFrom the launcher of the build that the gateways start as
 */
public record ChaosSettings(
    long seed,
    int actions,
    int faults,
    int giveUpPercent,
    int receiverDownSeconds,
    StoreTopology topology,
    int pauseMillis,
    String redisServer,
    Map<String, String> set,
    @Nullable String upgradeFrom,
    boolean rename) {

  /** Whether the gateways have {@code background} and {@code notify}. */
  public boolean finishesInBackground() {
    return giveUpPercent > 0;
  }

  /** Whether the gateways are replaced one at a time, in place of a schedule of faults. */
  public boolean rollsOut() {
    return upgradeFrom != null || rename;
  }
}
