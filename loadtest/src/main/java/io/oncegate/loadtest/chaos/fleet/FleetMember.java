package io.oncegate.loadtest.chaos.fleet;

import io.oncegate.loadtest.chaos.fleet.FleetAlarms.AlarmKind;
import io.oncegate.loadtest.support.ChildProcess;
import io.oncegate.loadtest.support.GatewayBuild;
import io.oncegate.loadtest.support.Ports;
import io.oncegate.loadtest.support.RestartableProcess;
import io.oncegate.loadtest.support.TempFolder;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** One gateway, whose ports, log and state folder outlast its processes. */
final class FleetMember implements AutoCloseable {
  private static final String READY = "Oncegate is listening on";
  private static final String LOST_GAUGE = "oncegate_store_lost";

  /** Any line that tells of a loss names its cure. */
  private static final Pattern LOSS_LINE = Pattern.compile("store accept");

  private static final int EXIT_REFUSED = 2;

  final int port = Ports.free();
  final AdminCalls admin = new AdminCalls(Ports.free());
  private final String name;
  private final TempFolder folder;
  private final FleetAlarms alarms;
  private final RestartableProcess process;
  private volatile GatewayBuild build;

  /** Starts it without waiting. */
  FleetMember(
      String name, TempFolder folder, FleetAlarms alarms, GatewayBuild build, FleetConfig config) {
    this.name = name;
    this.folder = folder;
    this.alarms = alarms;
    this.build = build;
    write(config);
    this.process = new RestartableProcess(this::launch, READY);
  }

  /** Readiness lasts while new keys are refused, so the gauge is asked too. */
  void awaitClaims() {
    process.awaitReady();
    await(
        "become able to claim keys",
        () ->
            admin.get("/readyz").status() == 200 && admin.gauge("oncegate_store_up").orElse(0) > 0);
  }

  void await(String what, BooleanSupplier condition) {
    process.await(what, condition);
  }

  void restart() {
    kill();
    startAgain();
  }

  void kill() {
    process.kill();
  }

  /** As a rolling update does it: SIGTERM, and then the successor in the same place. */
  void replace(GatewayBuild successor, FleetConfig config) {
    process.stop();
    build = successor;
    write(config);
    startAgain();
    awaitClaims();
  }

  void pauseDuring(Runnable meanwhile) {
    process.pauseDuring(meanwhile);
  }

  /**
   * Notes a loss that the gateway reports, and accepts it as an operator would, so that the run
   * goes on and shows whether anything was lost.
   *
   * @return whether the gateway told
   */
  boolean checkForLoss() {
    OptionalDouble lost = admin.gauge(LOST_GAUGE);
    lost.ifPresent(any -> alarms.countLossReading());
    if (lost.orElse(0) > 0) {
      alarms.raise(AlarmKind.LOSS_IN_METRICS, name, LOST_GAUGE + " was 1");
      admin.post("/api/store/accept", Map.of("reason", "pull-the-plug goes on"));
    }
    return lost.isPresent();
  }

  @Override
  public void close() {
    process.close();
    checkLog();
  }

  void startAgain() {
    checkLog();
    alarms.countRestart();
    try {
      process.start();
    } catch (IllegalStateException e) {
      ChildProcess ended = process.child();
      if (!ended.isAlive() && ended.awaitExit() == EXIT_REFUSED) {
        alarms.raise(AlarmKind.REFUSED_RESTART, name, ended.tail().strip());
      }
      throw e;
    }
  }

  /** Covers a process that was killed before its metrics were read. */
  private void checkLog() {
    process
        .child()
        .output()
        .lines()
        .filter(LOSS_LINE.asPredicate())
        .findFirst()
        .ifPresent(line -> alarms.raise(AlarmKind.LOSS_IN_LOG, name, line));
  }

  private void write(FleetConfig config) {
    folder.write(file("oncegate.yaml"), config.text(port, admin.port()));
  }

  private ChildProcess launch() {
    Path config = folder.resolve(file("oncegate.yaml"));
    return ChildProcess.start(build.run(config), folder.resolve(file("gateway.log")));
  }

  private String file(String file) {
    return "gateway/" + name + "/" + file;
  }
}
