package io.oncegate.store.sqlite;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.oncegate.store.Backend;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.PerLoop;
import io.oncegate.store.Store;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreStatus;
import io.oncegate.store.codec.RecordCodec;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** The embedded store. */
final class SqliteBackend implements Backend {
  private final DataDirectory directory;
  private final Committer committer;
  private final SqliteOpenIndex index;
  private final PerLoop<Store> views;

  private SqliteBackend(
      DataDirectory directory, Committer committer, SqliteOpenIndex index, PerLoop<Store> views) {
    this.directory = directory;
    this.committer = committer;
    this.index = index;
    this.views = views;
  }

  static Backend open(
      SqliteSettings settings,
      EventLoopGroup loops,
      RecordCodec codec,
      LongSupplier wallClock,
      LongSupplier freeDiskBytes)
      throws StoreException {
    DataDirectory directory = DataDirectory.lock(settings.path());
    Database database = new Database(directory.databaseFile());
    StoreClock clock;
    try {
      clock = new StoreClock(wallClock, database.prepare());
    } catch (StoreException e) {
      directory.close();
      throw e;
    }
    long timeoutMillis = settings.timeoutMillis();
    Committer committer = Committer.start(database, clock, freeDiskBytes, timeoutMillis);
    SqliteOpenIndex index = new SqliteOpenIndex(database, clock, timeoutMillis);
    return new SqliteBackend(
        directory,
        committer,
        index,
        new PerLoop<>(
            loops, loop -> new SqliteStore(loop, committer, clock, codec, timeoutMillis)));
  }

  @Override
  public Store on(EventLoop loop) {
    return views.on(loop);
  }

  @Override
  public OpenIndex index() {
    return index;
  }

  @Override
  public StoreStatus status() {
    boolean usable = committer.usable();
    return new StoreStatus(usable, usable, usable, null, null);
  }

  @Override
  public CompletableFuture<Boolean> acceptLoss() {
    return CompletableFuture.completedFuture(false);
  }

  @Override
  public String description() {
    return "the embedded store in " + directory.path();
  }

  @Override
  public void close() {
    index.close();
    // A thread stuck on the disk may yet write, so the lock stays until the process ends.
    if (committer.stop()) {
      directory.close();
    }
  }
}
