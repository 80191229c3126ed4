package io.oncegate.loadtest.chaos.fleet;

import java.util.ArrayList;
import java.util.List;

/**
 * What the gateways claimed to be wrong. No fault of the harness loses a confirmed write or makes
 * an unsafe change, so each alarm is a violation.
 */
public final class FleetAlarms {
  /** How a gateway raised an alarm. */
  public enum AlarmKind {
    LOSS_IN_METRICS,
    LOSS_IN_LOG,
    REFUSED_RESTART
  }

  /** One alarm. A log is read when its process has ended, so its own line has the true time. */
  public record RaisedAlarm(AlarmKind kind, String gateway, long atMillis, String detail) {}

  /**
   * The alarms of a run, and how closely it looked for them.
   *
   * @param lossReadings how often a gateway told its {@code oncegate_store_lost}
   */
  public record AlarmSummary(int restarts, int lossReadings, List<RaisedAlarm> raised) {
    public long count(AlarmKind kind) {
      return raised.stream().filter(alarm -> alarm.kind() == kind).count();
    }
  }

  private static final int MAX_ALARMS = 1000;

  private final List<RaisedAlarm> raised = new ArrayList<>();
  private int restarts;
  private int lossReadings;

  synchronized void raise(AlarmKind kind, String gateway, String detail) {
    if (raised.size() < MAX_ALARMS) {
      raised.add(new RaisedAlarm(kind, gateway, System.currentTimeMillis(), detail));
    }
  }

  synchronized void countRestart() {
    restarts++;
  }

  synchronized void countLossReading() {
    lossReadings++;
  }

  public synchronized AlarmSummary summary() {
    return new AlarmSummary(restarts, lossReadings, List.copyOf(raised));
  }
}
