package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.settings.StoreTopology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A fault of a process or its connections, which affects many requests at once. */
enum SystemFault {
  GATEWAY_KILLED(Component.GATEWAY),
  GATEWAY_PAUSED(Component.GATEWAY),
  CALLER_KILLED(Component.CALLER),
  CALLER_PAUSED(Component.CALLER),
  STORE_CONNECTIONS_CUT(Component.STORE),
  STORE_CONNECTIONS_SILENT(Component.STORE),
  REDIS_RESTARTED(Component.STORE),
  REDIS_PAUSED(Component.STORE),
  FAILOVER(Component.STORE),
  STALE_FAILOVER(Component.STORE),
  PROVIDER_UNREACHABLE(Component.PROVIDER),
  PROVIDER_THROTTLING(Component.PROVIDER),
  RECEIVER_DOWN(Component.RECEIVER);

  /** The component that fails. Faults of different components may overlap. */
  enum Component {
    GATEWAY,
    CALLER,
    STORE,
    PROVIDER,
    RECEIVER
  }

  /** One entry of a schedule. The target picks among the processes that it could affect. */
  record Planned(SystemFault fault, int target) {}

  private static final int TARGETS = 60;

  private final Component component;

  SystemFault(Component component) {
    this.component = component;
  }

  Component component() {
    return component;
  }

  boolean affectsProcess() {
    return this != STORE_CONNECTIONS_CUT && this != STORE_CONNECTIONS_SILENT;
  }

  /** Whether it can leave a record unknown, or keep the worker from settling one. */
  boolean hindersSettling() {
    return component != Component.CALLER && component != Component.RECEIVER;
  }

  /** Every kind occurs once before any repeats, so that even a short run has them all. */
  static List<Planned> schedule(long seed, int count, StoreTopology topology, boolean background) {
    Random random = new Random(seed);
    List<SystemFault> kinds =
        new ArrayList<>(
            Stream.of(values()).filter(fault -> fault.fits(topology, background)).toList());
    List<Planned> schedule = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      if (i % kinds.size() == 0) {
        Collections.shuffle(kinds, random);
      }
      schedule.add(new Planned(kinds.get(i % kinds.size()), random.nextInt(TARGETS)));
    }
    return schedule;
  }

  private boolean fits(StoreTopology topology, boolean background) {
    if (component == Component.PROVIDER || component == Component.RECEIVER) {
      return background;
    }
    if (this == FAILOVER || this == STALE_FAILOVER) {
      return topology.isReplicated();
    }
    return component != Component.STORE || topology != StoreTopology.EMBEDDED;
  }
}
