package io.oncegate.operator;

import io.netty.channel.EventLoop;
import io.oncegate.config.Upstream;
import io.oncegate.core.policy.Subscription;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.Backend;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What an operator can see and do. Every method of its parts waits for the store, so none may be
 * called on an event loop, and each may throw {@link StoreUnavailableException}.
 */
public final class OperatorService {
  private final RecordReader reader;
  private final VerdictWriter verdicts;
  private final BulkRelease bulkRelease;
  private final BatchUndo batchUndo;

  /**
   * @param loop any that the backend was opened with
   * @param upstreams their settings lead from a key to its record, and stand in for those that a
   *     damaged record has lost
   * @param subscriptions by an upstream's name
   */
  public OperatorService(
      Backend backend,
      EventLoop loop,
      TelemetryListener telemetry,
      Supplier<List<Upstream>> upstreams,
      Function<String, List<Subscription>> subscriptions) {
    BlockingStore store = new BlockingStore(backend, loop);
    DamagedRecords damaged = new DamagedRecords(upstreams);
    reader = new RecordReader(store, damaged, upstreams);
    verdicts = new VerdictWriter(store, reader, damaged, new VerdictLog(telemetry), subscriptions);
    bulkRelease = new BulkRelease(store, reader, verdicts);
    batchUndo = new BatchUndo(reader, verdicts);
  }

  public RecordReader reader() {
    return reader;
  }

  public VerdictWriter verdicts() {
    return verdicts;
  }

  public BulkRelease bulkRelease() {
    return bulkRelease;
  }

  public BatchUndo batchUndo() {
    return batchUndo;
  }
}
