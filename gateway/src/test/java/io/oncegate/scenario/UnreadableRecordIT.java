package io.oncegate.scenario;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.oncegate.core.record.RecordId;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.testing.EmbeddedFile;
import io.oncegate.testing.RedisServer;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Nested;

class UnreadableRecordIT {
  @Nested
  class InRedis extends UnreadableRecordContract {
    private RedisServer redis;

    @Override
    String startStore() {
      redis = own(RedisServer.start());
      return storeOn(redis.url());
    }

    @Override
    void overwrite(RecordId id, byte[] value) {
      redis.cli(
          "SET", new String(Keys.record(id), ISO_8859_1), new String(value, ISO_8859_1), "KEEPTTL");
    }
  }

  @Nested
  class InTheEmbeddedStore extends UnreadableRecordContract {
    private EmbeddedFile file;

    @Override
    String startStore() throws IOException {
      file = own(new EmbeddedFile());
      return file.section();
    }

    @Override
    void overwrite(RecordId id, byte[] value) throws SQLException {
      file.overwrite(id, value);
    }
  }
}
