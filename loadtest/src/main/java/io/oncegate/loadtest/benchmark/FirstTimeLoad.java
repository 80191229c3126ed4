package io.oncegate.loadtest.benchmark;

import io.oncegate.loadtest.support.Checkout;
import io.oncegate.loadtest.support.Ports;
import io.oncegate.loadtest.support.TempFolder;
import java.util.Optional;
import java.util.OptionalLong;

/** The traffic of the first-time scenario, for a command that starts its own gateway. */
public final class FirstTimeLoad {
  private final BenchmarkOptions options = new BenchmarkOptions();
  private final LoadGenerators generators;
  private final Contender gateway;
  private long sent;

  public FirstTimeLoad(Checkout checkout, TempFolder folder, int gatewayPort) {
    generators = new LoadGenerators(checkout, folder, options);
    gateway = new Contender(Peer.ONCEGATE, "http://" + Ports.HOST + ":" + gatewayPort, null, null);
  }

  /**
   * Sends new keys as fast as they are answered, and returns how many that was in a second.
   *
   * @throws IllegalStateException if any request failed
   */
  public double run(double seconds) {
    LoadPass pass =
        LoadPass.of(
            Scenario.FIRST_TIME,
            LoadPass.KeyPattern.FRESH,
            options.connections,
            seconds,
            LoadPass.NO_LIMIT,
            false);
    Figures seen = generators.wrk(gateway, pass);
    Optional<String> fault = PassAudit.fault(Peer.ONCEGATE, pass, seen, OptionalLong.empty());
    if (fault.isPresent()) {
      throw new IllegalStateException(fault.get());
    }
    sent += seen.sent();
    return seen.answered() / seen.seconds();
  }

  /** The requests of all passes, each of which the provider should have received once. */
  public long sent() {
    return sent;
  }
}
