package io.oncegate.config.background;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.config.Config;
import io.oncegate.config.Configs;
import io.oncegate.config.Upstream;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.core.policy.BackgroundRules;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackgroundSettingTest {
  private static final String BANK = "url: \"https://bank.example\"";

  private static Config load(String yaml) throws ConfigException {
    return Configs.load(yaml + "\nstore: {encryption_keys: [" + "A".repeat(43) + "]}");
  }

  @Test
  void theNearestLayerWins() throws ConfigException {
    Config config =
        load(
            """
            defaults: {background: {resend_for: 1h}, on_unknown: resend, provider_window: 1d}
            upstreams:
              bank:
                url: https://bank.example
                limits: {kept_request: 2KiB}
                routes:
                  - {match: POST /a, background: {resend_for: 5m}, limits: {kept_request: 1KiB}}
                  - {match: POST /b, background: false}
                  - {match: POST /c, background: true}
                  - {match: POST /d, mode: off}
              other: {url: "https://other.example"}
            """);

    assertThat(config.upstreams().stream().flatMap(Upstream::routesWithFallback))
        .map(route -> route.policy().background())
        .containsExactly(
            new BackgroundRules(300_000, 1024),
            null,
            new BackgroundRules(0, 2048),
            null,
            new BackgroundRules(3_600_000, 2048),
            new BackgroundRules(3_600_000, 1 << 20));
  }

  @Test
  void aPresetsResendDoesNotReachTheMethodsThatItDoesNotVouchFor() throws ConfigException {
    Upstream stripe =
        load("upstreams: {pay: {preset: stripe, background: {resend_for: 1h}}}").upstreams().get(0);

    assertThat(stripe.route("POST", List.of("v1", "charges")).route().keepsRequests()).isTrue();
    assertThat(stripe.route("PUT", List.of("v1", "charges")).route().keepsRequests()).isFalse();
    assertThat(stripe.route("POST", List.of("oauth", "token")).route().keepsRequests()).isFalse();
  }

  @Test
  void anObservedUpstreamKeepsNothingAndDrawsNoWarning() throws ConfigException {
    Config config = load("upstreams: {pay: {preset: shipengine, mode: observe, background: true}}");

    assertThat(config.upstreams().get(0).keepsRequests()).isFalse();
    assertThat(config.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          upstreams: {a: {preset: stripe, background: true}}                          | upstreams.a.background
          upstreams: {a: {preset: stripe, routes: [{match: POST /x, background: on}]}} | upstreams.a.routes[0].background
          {defaults: {background: {resend_for: 1h}}, upstreams: {a: {preset: stripe}}} | defaults.background
          """)
  void withoutAKeyItSaysHowToMakeOne(String yaml, String place) {
    assertThat(Configs.error(yaml))
        .contains(
            place + ": needs store.encryption_keys",
            "openssl rand -base64 32",
            "store: {encryption_keys: [\"${ONCEGATE_KEY}\"]}");
  }

  @Test
  void turningItOffNeedsNoKey() throws ConfigException {
    assertThat(Configs.bank("background: false").keepsRequests()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          background: 1h                  | "1h" is neither true nor false
          background: {}                  | needs resend_for
          background: {resend_for: 0s}    | must be at least 1ms
          background: {resend: 1h}        | the nearest valid key is "resend_for"
          background: [true]              | not a list
          limits: {kept_request: 33MiB}   | must be from 1B to 32MiB
          """)
  void aMistakeIsNamed(String setting, String cause) {
    assertThat(Configs.error(Configs.bankWith(setting))).contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BANK, background: true                                 | a.background: has no effect: the worker settles only
          BANK, on_unknown: retry, background: {resend_for: 1h}  | a.background: has no effect: the worker settles only
          preset: stripe, background: true                       | a.background: has no effect: true only makes lookups
          preset: shipengine, background: {resend_for: 1h}       | resend_for: has no effect: no route here has on_unknown: resend
          preset: stripe, background: {resend_for: 25h}          | resend_for: is longer than provider_window
          preset: shipengine, background: true, routes: [{match: POST /x, on_unknown: hold, background: true}] | routes[0].background: has no effect
          """)
  void aSettingThatCanDoNothingDrawsOneWarning(String settings, String warning)
      throws ConfigException {
    assertThat(load("upstreams: {a: {" + settings.replace("BANK", BANK) + "}}").warnings())
        .singleElement()
        .asString()
        .contains(warning);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "upstreams: {a: {preset: shipengine, background: true}}",
        "upstreams: {a: {preset: stripe, background: {resend_for: 24h}}}",
        "upstreams: {a: {preset: paypal, background: {resend_for: 1h}}}",
        "defaults: {background: {resend_for: 1h}}\nupstreams: {a: {preset: stripe}, b: {"
            + BANK
            + "}}"
      })
  void routesThatAreHeldBesideOthersDrawNoWarning(String yaml) throws ConfigException {
    assertThat(load(yaml).warnings()).isEmpty();
  }

  @Test
  void aDefaultThatServesNoUpstreamDrawsAWarning() throws ConfigException {
    assertThat(load("defaults: {background: true}\n" + Configs.BANK).warnings())
        .singleElement()
        .asString()
        .contains("defaults.background: has no effect");
  }
}
