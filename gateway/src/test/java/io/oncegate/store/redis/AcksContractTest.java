package io.oncegate.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.EventLoopGroup;
import io.oncegate.core.message.Bytes;
import io.oncegate.store.Backend;
import io.oncegate.store.StoreContract;
import io.oncegate.store.StoreException;
import io.oncegate.testing.RedisPair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** Runs as the user that docs/redis.md defines, with acks because they need the most rights. */
class AcksContractTest extends StoreContract {
  @AutoClose private static final RedisPair REDIS = RedisPair.start();

  @BeforeAll
  static void createTheDocumentedUser() throws IOException {
    Matcher rule =
        Pattern.compile("ACL SETUSER [^`]+").matcher(Files.readString(Path.of("../docs/redis.md")));
    assertThat(rule.find()).isTrue();
    assertThat(REDIS.primary().cli(rule.group().strip().split("\\s+"))).isEqualTo("OK");
    // The page says to add this from 7.2 on; 7.0 does not know the command and changes nothing.
    REDIS.primary().cli("ACL", "SETUSER", "oncegate", "+waitaof");
  }

  @Override
  protected Backend open(EventLoopGroup loops, List<Bytes> encryptionKeys) throws StoreException {
    return Settings.of("redis://oncegate:PASSWORD@127.0.0.1:" + REDIS.primary().port() + "/2")
        .acks(1, true)
        .open(loops, encryptionKeys);
  }
}
