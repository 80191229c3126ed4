package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.testing.Certificates;
import io.oncegate.testing.Ports;
import io.oncegate.testing.RedisServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartTest extends RedisFixture {
  @ParameterizedTest
  @ValueSource(strings = {"allkeys-lru", "volatile-ttl"})
  void anEvictingPolicyIsRefusedUnlessAllowed(String policy) throws StoreException {
    Settings settings = Settings.of(own(RedisServer.start("--maxmemory-policy", policy)).url());

    assertRefused(
        settings, "maxmemory-policy " + policy, "noeviction", "store.allow_eviction: true");

    connect(settings.allowEviction());
    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aRedisThatComesUpEvictingIsNotUsedUntilThatChanges() throws StoreException {
    RedisServer redis = own(RedisServer.start("--maxmemory-policy", "allkeys-lru"));
    redis.kill();
    open(Settings.of(redis.url()));

    redis.restart();

    await()
        .untilAsserted(
            () -> assertFailed(client.write(claim(newClaim())), "store.allow_eviction", false));
    assertThat(backend.status().canClaim()).isFalse();
    assertThat(redis.cli("DBSIZE")).isEqualTo("0");
    redis.cli("CONFIG", "SET", "maxmemory-policy", "noeviction");
    await().until(() -> backend.status().canClaim());
  }

  @Test
  void aWrongPasswordIsRefusedAndNoPasswordIsShown() throws StoreException {
    int port = own(RedisServer.start("--requirepass", "s@cret+/:")).port();

    assertThatThrownBy(() -> open(Settings.of("redis://:guess@127.0.0.1:" + port)))
        .hasMessageContaining("WRONGPASS")
        .hasMessageNotContaining("guess");
    assertRefused(Settings.of("redis://127.0.0.1:" + port), "NOAUTH");

    connect(Settings.of("redis://:s%40cret+%2F:@127.0.0.1:" + port));
    assertThat(backend.description()).isEqualTo("Redis at redis://127.0.0.1:" + port);
  }

  @Test
  void aUserWhoCouldWriteOnlyHalfOfAClaimIsRefused() {
    RedisServer redis = own(RedisServer.start());
    redis.cli("ACL", "SETUSER", "half", "on", ">pw", "~og:*", "+@all", "-zadd", "-wait");

    assertRefused(
        Settings.of("redis://half:pw@127.0.0.1:" + redis.port()).acks(1, false), "ZADD, WAIT");
  }

  @Test
  void theTopologyMustBeTheConfiguredOne() {
    String busPort = "" + Ports.free();

    assertRefused(
        Settings.of(
            own(RedisServer.start("--cluster-enabled", "yes", "--cluster-port", busPort)).url()),
        "store.cluster: true");
    assertRefused(
        Settings.of(own(RedisServer.start()).url()).cluster(), "cluster support disabled");
    assertRefused(Settings.of(own(RedisServer.sentinel("")).url()), "redis-sentinel://");
  }

  @Test
  void fsyncIsRefusedWhereItCannotBeHonoured() {
    RedisServer redis = own(RedisServer.stock());
    Settings settings = Settings.of(redis.url()).acks(0, true).timeout(2_000);

    assertRefused(settings, "store.acks.fsync", "appendonly yes");
    redis.cli("CONFIG", "SET", "appendonly", "yes", "appendfsync", "everysec");
    assertRefused(settings, "store.acks.fsync", "appendfsync always");
  }

  @Test
  void fsyncEverySecondWorksExactlyWhereRedisCanWaitForIt() throws StoreException {
    RedisServer redis = own(RedisServer.stock("--appendonly", "yes"));
    Settings settings = Settings.of(redis.url()).acks(0, true);

    if (redis.cli("COMMAND", "INFO", "WAITAOF").isEmpty()) {
      assertRefused(settings, "before 7.2");
    } else {
      connect(settings);
      redis.cli("CONFIG", "RESETSTAT");
      assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
      assertThat(redis.cli("INFO", "commandstats")).contains("cmdstat_waitaof:calls=1,");
    }
  }

  @Test
  void tlsUsesThePrivateAuthorityAndTheClientCertificate(@TempDir Path folder)
      throws StoreException {
    Certificates authority = new Certificates(folder);
    Certificates.Issued server = authority.server("localhost");
    Certificates.Issued gateway = authority.client("gateway");
    int port = Ports.free();
    own(
        RedisServer.start(
            "--tls-port",
            "" + port,
            "--tls-ca-cert-file",
            "" + authority.ca(),
            "--tls-cert-file",
            "" + server.cert(),
            "--tls-key-file",
            "" + server.key()));
    Settings byName = Settings.of("rediss://localhost:" + port);

    assertRefused(byName, "certification path");
    assertRefused(
        Settings.of("rediss://127.0.0.1:" + port)
            .tls(authority.ca(), gateway.cert(), gateway.key()),
        "subject alternative names");
    assertRefused(byName.tls(authority.ca(), gateway.cert(), gateway.cert()), "store.tls");
    assertThatThrownBy(
            () -> RedisDurability.inspect(byName.tls(authority.ca(), null, null).redis()))
        .isInstanceOf(StoreException.class);

    connect(byName.tls(authority.ca(), gateway.cert(), gateway.key()));
    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  private void assertRefused(Settings settings, String... words) {
    assertThatThrownBy(() -> open(settings))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll(words);
  }
}
