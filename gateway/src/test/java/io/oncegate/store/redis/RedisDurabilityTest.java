package io.oncegate.store.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.store.StoreException;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import org.junit.jupiter.api.Test;

class RedisDurabilityTest extends RedisFixture {
  @Test
  void saysWhatARestartWouldLose() throws StoreException {
    Settings settings = Settings.of(own(RedisServer.stock()).url());

    assertThatThrownBy(() -> describe(settings)).hasMessageContaining("CONFIG SET appendonly yes");
    assertThat(describe(settings.allowLoss()))
        .contains("appendonly off", "never evicts", "no replica");
  }

  @Test
  void saysWhetherClaimsWaitForDiskAndReplicas() throws StoreException {
    RedisServer primary = own(RedisPair.start("--appendfsync", "everysec")).primary();
    Settings settings = Settings.of(primary.url());

    assertThat(describe(settings)).contains("appendfsync everysec", "on every replica");
    primary.cli("CONFIG", "SET", "appendfsync", "always");
    assertThat(describe(settings.acks(0, false))).contains("on disk before", "0 of 1 replicas");
  }

  @Test
  void admitsWhatAHiddenConfigKeepsFromIt() throws StoreException {
    RedisServer redis = own(RedisServer.start());
    redis.cli("ACL", "SETUSER", "default", "-config");

    assertThat(describe(Settings.of(redis.url()).allowLoss()))
        .contains("does not tell how often", "never evicts");
  }

  @Test
  void failsIfRedisIsDown() {
    RedisServer redis = own(RedisServer.start());
    redis.kill();

    assertThatThrownBy(() -> describe(Settings.of(redis.url())))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(redis.port() + " is unreachable");
  }

  private static String describe(Settings settings) throws StoreException {
    return String.join(" ", RedisDurability.inspect(settings.redis()));
  }
}
