package io.oncegate.config.load;

import static io.oncegate.config.Configs.BANK;
import static io.oncegate.config.Configs.load;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.app.Backends;
import io.oncegate.config.Config;
import io.oncegate.config.Configs;
import io.oncegate.config.Upstream;
import io.oncegate.config.yaml.ClientTls;
import io.oncegate.core.SampleRequest;
import io.oncegate.core.policy.OnUnknown;
import io.oncegate.core.policy.Policy;
import io.oncegate.lookup.ProviderLinks;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.redis.RedisSettings;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.client.RedisUrl;
import io.oncegate.store.sqlite.SqliteSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigLoaderTest {
  private static final Path MANUAL = Path.of("../docs/configuration.md");

  @Test
  void theSmallestFileGetsTheDocumentedDefaults() throws Exception {
    Config config = load(BANK);
    assertThat(config.listen())
        .isEqualTo(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8080));
    assertThat(config.admin())
        .isEqualTo(
            new Config.Admin(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 9090),
                "",
                List.of(),
                null));
    assertThat(config.store())
        .isEqualTo(
            new SqliteSettings(
                Path.of("/etc/oncegate/oncegate-data"),
                new CommonSettings(2000, List.of(), false, null)));
    assertThat(config.warnings()).isEmpty();
    Upstream bank = config.upstreams().get(0);
    assertThat(bank.breaker()).isEqualTo(new Upstream.BreakerSettings(5, 10_000));
    assertThat(bank.fallback().methods()).containsExactlyInAnyOrder("POST", "PATCH");
    assertThat(bank.fallback().inFlightStatus()).isEqualTo(409);
    assertThat(bank.fallback().policy())
        .isEqualTo(
            new Policy(
                OnUnknown.HOLD,
                604_800_000,
                10_000,
                10_000,
                30_000,
                0,
                new Policy.Timeouts(5000, 30_000, 120_000),
                new Policy.Limits(32 << 20, 16 << 20),
                SampleRequest.DEFAULT_RESPONSES,
                null,
                null,
                ProviderLinks.of(bank.fallback().identity().url())));
  }

  @Test
  void theNearestLayerWinsMapsMergeAndListsReplace() throws Exception {
    Upstream bank =
        load("""
        defaults:
          timeouts: {connect: 1s, response: 2s, late: 3s}
          responses: {release: [429], rejected: [402]}
          breaker: {after: 0}
        upstreams:
          bank:
            url: HTTPS://bank.example/v1/
            timeouts: {response: 4s, late: 5s}
            breaker: {cooldown: 1s}
            routes:
              - {match: POST /pay, timeouts: {late: 6s}, responses: {release: 503}}
        """)
            .upstreams()
            .get(0);
    Policy pay = bank.routes().get(0).policy();
    assertThat(bank.url()).hasToString("https://bank.example/v1");
    assertThat(bank.breaker()).isEqualTo(new Upstream.BreakerSettings(0, 1000));
    assertThat(pay.timeouts()).isEqualTo(new Policy.Timeouts(1000, 4000, 6000));
    assertThat(pay.responses().release().statuses()).containsExactly(503);
    assertThat(pay.responses().rejected().statuses()).containsExactly(402);
    assertThat(bank.fallback().policy().timeouts().lateMillis()).isEqualTo(5000);
  }

  @Test
  void pathsAreRelativeToTheFile(@TempDir Path dir) throws Exception {
    Path ca = Files.createFile(dir.resolve("ca.pem"));
    Path file =
        Files.writeString(
            dir.resolve("gate.yaml"),
            "store: {path: ./records}\n" + Configs.bankWith("tls: {ca: ca.pem}"));
    Config config = Backends.configLoader().load(file, Map.of());
    assertThat(config.store())
        .isEqualTo(
            new SqliteSettings(
                dir.resolve("records"), new CommonSettings(2000, List.of(), false, null)));
    assertThat(config.upstreams().get(0).tls()).isEqualTo(new ClientTls(ca, null, null));
  }

  @Test
  void commandLineUpstreamsGetTheSameDefaultsAndChecks() throws Exception {
    Map<String, String> overrides =
        Map.of("listen", "0", "admin.listen", "127.0.0.1:0", "store.redis", "rediss://:pw@cache/2");
    Config config =
        Backends.configLoader()
            .forUpstreams(Map.of("my.bank", "http://127.0.0.1:1"), overrides, Map.of());
    assertThat(config.listen())
        .isEqualTo(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        .isEqualTo(config.admin().listen());
    assertThat(config.store())
        .isEqualTo(
            new RedisSettings(
                new RedisOptions(
                    RedisUrl.parse("rediss://:pw@cache/2"),
                    false,
                    ClientTls.DEFAULT,
                    new RedisOptions.Acks(RedisOptions.Acks.AUTO, false),
                    false,
                    2000),
                new CommonSettings(2000, List.of(), false, null)));
    assertThat(config.upstreams()).extracting(Upstream::name).containsExactly("my.bank");
    assertThatThrownBy(
            () ->
                Backends.configLoader().forUpstreams(Map.of("bank", "ftp://a"), Map.of(), Map.of()))
        .hasMessage("command line: upstreams.bank.url: must start with https:// or http://");
  }

  @Test
  void everyExampleFileLoadsWithoutWarnings() throws Exception {
    Map<String, String> env =
        Map.of(
            "ADMIN_TOKEN",
            "0123456789abcdef",
            "ONCEGATE_KEY",
            "A".repeat(43) + "=",
            "REDIS_URL",
            "redis://127.0.0.1",
            "STRIPE_WEBHOOK_SECRET",
            "whsec_a");
    try (Stream<Path> files = Files.list(Path.of("../config"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".yaml")))
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(Backends.configLoader().load(file, env).warnings()).isEmpty());
    }
  }

  @Test
  void everyExampleInTheManualLoadsWithoutWarnings() throws Exception {
    assertThat(Pattern.compile("(?s)```yaml\n(.*?)```").matcher(Files.readString(MANUAL)).results())
        .isNotEmpty()
        .allSatisfy(block -> assertThat(load(block.group(1)).warnings()).isEmpty());
  }
}
