package io.oncegate.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oncegate.core.Events;
import io.oncegate.core.Subject;
import io.oncegate.exchange.Logfmt;
import io.prometheus.client.Counter;
import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * One logfmt line per request. A loop only adds to a lock-free queue; a thread of its own formats
 * and writes in batches. If the output stalls, lines are dropped and counted.
 */
final class AccessLog implements AutoCloseable {
  /** About a second of traffic at 80,000 requests a second. */
  static final int MAX_QUEUED_BYTES = 24 << 20;

  private static final int ENTRY_OVERHEAD_BYTES = 256;
  private static final int BATCH_CHARS = 32 << 10;
  private static final long CLOSE_WAIT_MILLIS = 2000;

  /** The writer polls, because waking it would cost a loop a system call per request. */
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private record Entry(Events.Served request, long atMillis, int bytes) {}

  private final Queue<Entry> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final PrintStream out;
  private final Counter dropped;
  private final Thread writer = new Thread(this::writeUntilClosed, "oncegate-access-log");
  private volatile boolean closed;

  // The writer's own.
  private final StringBuilder batch = new StringBuilder();
  private long timeMillis;
  private String timeText = "";

  private AccessLog(PrintStream out, Counter dropped) {
    this.out = out;
    this.dropped = dropped;
  }

  static AccessLog start(PrintStream out, Counter dropped) {
    AccessLog log = new AccessLog(out, dropped);
    log.writer.setDaemon(true);
    log.writer.start();
    return log;
  }

  void add(Events.Served request) {
    Subject subject = request.subject();
    int bytes =
        ENTRY_OVERHEAD_BYTES
            + request.path().length()
            + (subject == null ? 0 : subject.key().length());
    if (queuedBytes.get() + bytes > MAX_QUEUED_BYTES) {
      dropped.inc();
      return;
    }
    queuedBytes.addAndGet(bytes);
    queue.add(new Entry(request, System.currentTimeMillis(), bytes));
  }

  /** Writes what is queued, unless the output stays blocked. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(writer);
    try {
      writer.join(CLOSE_WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void writeUntilClosed() {
    while (!closed || !queue.isEmpty()) {
      writeBatch();
      if (batch.length() < BATCH_CHARS && !closed) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  private void writeBatch() {
    batch.setLength(0);
    int lines = 0;
    long bytes = 0;
    Entry entry;
    while (batch.length() < BATCH_CHARS && (entry = queue.poll()) != null) {
      format(entry);
      lines++;
      bytes += entry.bytes();
    }
    if (lines > 0) {
      queuedBytes.addAndGet(-bytes);
      out.writeBytes(batch.toString().getBytes(UTF_8));
      if (out.checkError()) {
        dropped.inc(lines);
      }
    }
  }

  private void format(Entry entry) {
    if (entry.atMillis() != timeMillis) {
      timeMillis = entry.atMillis();
      timeText = TIME.format(Instant.ofEpochMilli(timeMillis));
    }
    Events.Served request = entry.request();
    batch.append("time=").append(timeText).append(" log=access");
    Logfmt.append(batch, "upstream", request.upstream());
    Logfmt.append(batch, "method", request.method());
    Logfmt.append(batch, "path", request.path());
    batch.append(" status=").append(request.status());
    batch.append(" outcome=").append(request.outcome());
    batch.append(" duration_us=").append(TimeUnit.NANOSECONDS.toMicros(request.nanos()));
    Subject subject = request.subject();
    if (subject != null) {
      Logfmt.append(batch, "key", subject.key());
      batch.append(" record=").append(subject.id());
    }
    batch.append('\n');
  }
}
