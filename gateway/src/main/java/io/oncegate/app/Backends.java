package io.oncegate.app;

import io.netty.channel.EventLoopGroup;
import io.oncegate.config.load.ConfigLoader;
import io.oncegate.memory.MemoryBudget;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.Backend;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreSettings;
import io.oncegate.store.StoreType;
import io.oncegate.store.cache.CachedBackend;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.redis.RedisSettings;
import io.oncegate.store.sqlite.SqliteSettings;
import java.util.List;

/** The kinds of store that this gateway has. Nothing else outside their packages names one. */
public final class Backends {
  /** The last is used when the file chooses none. */
  private static final List<StoreType> TYPES = List.of(RedisSettings.TYPE, SqliteSettings.TYPE);

  private Backends() {}

  /** A loader that knows their settings. */
  public static ConfigLoader configLoader() {
    return new ConfigLoader(TYPES);
  }

  public static Backend open(
      StoreSettings settings, EventLoopGroup loops, TelemetryListener telemetry)
      throws StoreException {
    return new CachedBackend(openPlain(settings, loops), loops, telemetry, new MemoryBudget(0));
  }

  /** Without the replay cache and the metrics. */
  static Backend openPlain(StoreSettings settings, EventLoopGroup loops) throws StoreException {
    return settings.open(loops, new RecordCodec(settings.encryptionKeys()));
  }
}
