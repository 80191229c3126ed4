package io.oncegate.store.sqlite;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.oncegate.store.AuditLog;
import io.oncegate.store.AuditReader;
import io.oncegate.store.Backend;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.PerLoop;
import io.oncegate.store.Store;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreStatus;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** The embedded store. */
final class SqliteBackend implements Backend {
  private final DataDirectory directory;
  private final Committer committer;
  private final QueryThread queries;
  private final AuditReader audit;
  private final Agenda agenda;
  private final Outbox outbox;
  private final PerLoop<Store> views;

  private SqliteBackend(
      DataDirectory directory,
      GuardedFile file,
      Committer committer,
      EventLoopGroup loops,
      RecordCodec codec,
      long timeoutMillis) {
    StoreClock clock = file.clock();
    this.directory = directory;
    this.committer = committer;
    this.queries = new QueryThread(file, timeoutMillis);
    this.audit = new AuditReader(new SqliteAuditSource(file, clock), codec.audit(), timeoutMillis);
    this.agenda = new SqliteAgenda(committer, queries, loops);
    this.outbox = new SqliteOutbox(committer, queries, loops, codec.events());
    this.views =
        new PerLoop<>(loops, loop -> new SqliteStore(loop, committer, clock, codec, timeoutMillis));
  }

  static Backend open(
      SqliteSettings settings,
      EventLoopGroup loops,
      RecordCodec codec,
      LongSupplier wallClock,
      LongSupplier freeDiskBytes)
      throws StoreException {
    DataDirectory directory = DataDirectory.lock(settings.path());
    GuardedFile file;
    try {
      file = GuardedFile.open(directory, settings.common(), wallClock);
    } catch (StoreException e) {
      directory.close();
      throw e;
    }
    Committer committer = Committer.start(file, freeDiskBytes, settings.common());
    return new SqliteBackend(directory, file, committer, loops, codec, settings.timeoutMillis());
  }

  @Override
  public Store on(EventLoop loop) {
    return views.on(loop);
  }

  @Override
  public OpenIndex index() {
    return new SqliteOpenIndex(queries);
  }

  @Override
  public AuditLog audit() {
    return audit;
  }

  @Override
  public Agenda agenda() {
    return agenda;
  }

  @Override
  public Outbox outbox() {
    return outbox;
  }

  @Override
  public StoreStatus status() {
    return committer.status();
  }

  @Override
  public CompletableFuture<Boolean> acceptLoss() {
    return committer.acceptLoss();
  }

  @Override
  public String description() {
    return "the embedded store in " + directory.realPath();
  }

  @Override
  public void close() {
    queries.close();
    audit.close();
    // A thread stuck on the disk may yet write, so the lock stays until the process ends.
    if (committer.stop()) {
      directory.close();
    }
  }
}
