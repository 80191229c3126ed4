package io.oncegate.store.redis;

import io.netty.channel.EventLoopGroup;
import io.oncegate.core.message.Bytes;
import io.oncegate.store.Backend;
import io.oncegate.store.StoreContract;
import io.oncegate.store.StoreException;
import io.oncegate.testing.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;

class SentinelContractTest extends StoreContract {
  @AutoClose private static final RedisServer PRIMARY = RedisServer.start("--requirepass", "data");

  @AutoClose
  private static final RedisServer SENTINEL =
      RedisServer.sentinel(
          """
          requirepass watch
          sentinel monitor books 127.0.0.1 %d 1
          sentinel auth-pass books data
          """
              .formatted(PRIMARY.port()));

  @Override
  protected Backend open(EventLoopGroup loops, List<Bytes> encryptionKeys) throws StoreException {
    String url = "redis-sentinel://:data@127.0.0.1:%d/1?sentinelPassword=watch#books";
    return Settings.of(url.formatted(SENTINEL.port())).acks(0, false).open(loops, encryptionKeys);
  }
}
