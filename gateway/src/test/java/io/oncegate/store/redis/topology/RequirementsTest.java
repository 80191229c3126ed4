package io.oncegate.store.redis.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.config.yaml.ClientTls;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.client.RedisUrl;
import org.junit.jupiter.api.Test;

/** What no stock server can be made to say. */
class RequirementsTest {
  @Test
  void aServerThatHidesItsEvictionPolicyIsRefused() {
    RedisOptions options =
        new RedisOptions(
            RedisUrl.parse("redis://127.0.0.1"),
            false,
            ClientTls.DEFAULT,
            RedisOptions.Acks.NONE,
            false,
            1_000);

    assertThat(new Requirements(options, false).objection(ServerInfo.parse("redis_version:7.2.0")))
        .contains("maxmemory-policy hidden", "store.allow_eviction");
  }
}
