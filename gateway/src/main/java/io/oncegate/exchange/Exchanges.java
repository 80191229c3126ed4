package io.oncegate.exchange;

import io.oncegate.core.Events;
import io.oncegate.core.Loop;
import io.oncegate.core.Moment;
import io.oncegate.core.Provider;
import io.oncegate.core.RecordId;
import io.oncegate.store.Store;
import java.util.random.RandomGenerator;

/** Runs the exchanges of one upstream on one loop, and holds what they share. */
public final class Exchanges {
  final Loop loop;
  final Store store;
  final Provider provider;
  final Admission admission;
  final Events events;
  final Waiters waiters;
  private final RandomGenerator random;

  public Exchanges(
      Loop loop,
      Store store,
      Provider provider,
      Admission admission,
      Events events,
      RandomGenerator random) {
    this.loop = loop;
    this.store = store;
    this.provider = provider;
    this.admission = admission;
    this.events = events;
    this.random = random;
    this.waiters = new Waiters(loop, store, admission);
  }

  public void start(Call call, Caller caller) {
    new Exchange(this, call, caller).start();
  }

  Moment moment(RecordId id) {
    return Moment.at(store.now(id), random);
  }

  /** How long to leave a failing store alone before the next try of a write. */
  static long pauseMillis(int failures) {
    return Math.min(1_000, 25L << Math.min(failures, 6));
  }
}
