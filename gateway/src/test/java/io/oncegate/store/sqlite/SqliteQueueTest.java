package io.oncegate.store.sqlite;

import io.netty.channel.EventLoopGroup;
import io.oncegate.core.message.Bytes;
import io.oncegate.store.Backend;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.QueueContract;
import io.oncegate.store.StoreException;
import io.oncegate.store.codec.RecordCodec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class SqliteQueueTest extends QueueContract {
  @TempDir Path directory;

  @Override
  protected Backend open(EventLoopGroup loops, List<Bytes> keys) throws StoreException {
    return new SqliteSettings(directory, new CommonSettings(30_000, keys, false, null))
        .open(loops, new RecordCodec(keys));
  }
}
