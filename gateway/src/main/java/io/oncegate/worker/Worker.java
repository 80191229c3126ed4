package io.oncegate.worker;

import io.oncegate.exchange.ExchangeContext;
import io.oncegate.spi.Loop;
import io.oncegate.store.queue.Agenda;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * One instance's worker for one upstream. It takes the records that are due from the agenda, a few
 * at a time, so its memory does not grow with the backlog. It lives on one loop.
 */
public final class Worker {
  private static final long IDLE_PAUSE_MILLIS = 250;

  /** Covers a visit until its first write. A dead instance's entries come round after this. */
  private static final long LEASE_MILLIS = 5_000;

  /** With no slot for this long, records are visited all the same, to be announced. */
  private static final long MAX_WAIT_FOR_SLOT_MILLIS = 500;

  private static final long SLOT_POLL_MILLIS = 10;
  private static final int MAX_VISITS = 2 * Pace.MAX_CALLS;

  private final String upstream;
  private final Agenda agenda;
  private final Loop loop;
  private final Pace pace;
  private ExchangeContext exchanges;
  private KeptRoutes routes;
  private boolean active;
  private boolean polling;
  private int visits;
  private long slotSeenAtNanos;

  public Worker(String upstream, Agenda agenda, ExchangeContext exchanges, KeptRoutes routes) {
    this.upstream = upstream;
    this.agenda = agenda;
    this.loop = exchanges.loop();
    this.pace = new Pace(loop, exchanges.limiter());
    this.exchanges = exchanges;
    this.routes = routes;
    this.slotSeenAtNanos = loop.nanoTime();
  }

  /** Starts, or goes on under new settings. Calls under way go on, and count. On its loop. */
  public void run(ExchangeContext nextExchanges, KeptRoutes nextRoutes) {
    exchanges = nextExchanges;
    routes = nextRoutes;
    active = true;
    if (!polling) {
      polling = true;
      poll();
    }
  }

  /** Begins no visit until it is run again. On its loop. */
  void pause() {
    active = false;
  }

  /** Begins no further call. Any thread may call it. */
  void stop() {
    pace.stop();
  }

  private void poll() {
    if (!active || pace.isStopped()) {
      polling = false;
      return;
    }
    int wanted = pace.freeSlots();
    if (wanted > 0) {
      slotSeenAtNanos = loop.nanoTime();
    } else if (TimeUnit.NANOSECONDS.toMillis(loop.nanoTime() - slotSeenAtNanos)
        > MAX_WAIT_FOR_SLOT_MILLIS) {
      wanted = Pace.MAX_CALLS;
    }
    int limit = Math.min(wanted, MAX_VISITS - visits);
    if (limit == 0) {
      loop.schedule(SLOT_POLL_MILLIS, this::poll);
      return;
    }
    agenda
        .take(upstream, limit, LEASE_MILLIS)
        .whenComplete(
            (entries, failure) ->
                loop.execute(() -> onTaken(failure == null ? entries : List.of())));
  }

  private void onTaken(List<Agenda.Entry> entries) {
    boolean gentle = pace.isGentle() || pace.freeSlots() == 0;
    long pause = gentle ? Pace.GENTLE_PAUSE_MILLIS * entries.size() / Pace.MAX_CALLS : 0;
    // The next round counts the free slots, so it waits until these visits have taken theirs.
    loop.schedule(
        entries.isEmpty() ? IDLE_PAUSE_MILLIS : Math.max(SLOT_POLL_MILLIS, pause), this::poll);
    for (Agenda.Entry entry : entries) {
      visits++;
      new Visit(exchanges, routes, agenda, pace, entry, () -> visits--).start();
    }
  }
}
