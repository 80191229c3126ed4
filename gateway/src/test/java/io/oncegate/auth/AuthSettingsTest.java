package io.oncegate.auth;

import static io.oncegate.config.Configs.bank;
import static io.oncegate.config.Configs.bankWith;
import static io.oncegate.config.Configs.error;
import static io.oncegate.config.Configs.load;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.config.Config;
import io.oncegate.config.Route;
import io.oncegate.config.Upstream;
import io.oncegate.config.diff.Change;
import io.oncegate.config.diff.IdentityChanges;
import io.oncegate.config.diff.UpstreamSettings;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Identity;
import io.oncegate.identity.CallerProof;
import io.oncegate.identity.Identification;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code callers} and {@code auth} may say, and what a change of them means for records. */
class AuthSettingsTest {
  private static final Map<String, String> SHORTHANDS =
      Map.of(
          "$token", "s3cret-0123456789abcdef",
          "$callers", "callers: {billing: s3cret-0123456789abcdef}",
          "$key", "auth: {headers: {Authorization: Bearer s3cret}}",
          "$client", "token_url: \"https://login.example/s3cret\", client_id: shop");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $key | auth: needs callers
          callers: | callers: is empty
          callers: {} | callers: is empty
          callers: [$token] | expected a map
          callers: {billing: ""} | billing: is empty
          callers: {billing: []} | needs a token
          callers: {billing: Bearer $token} | leave out a scheme
          callers: {billing:$token} | a name without a value
          callers: {billing: $token,s3cret} | a name without a value
          callers: {"s3cret a": $token} | a name that cannot be used
          callers: {billing: {token: $token}} | expected a single value
          callers: {a: $token, b: $token} | b: repeats a token of a
          $callers; auth: | auth: is empty
          $callers; auth: {headers: {}} | headers: is empty
          $callers; auth: {x-note: a} | takes either headers or oauth2
          $callers; auth: {headers: {A: s3cret}, oauth2: {$client, client_secret: s3cret}} | not both
          $callers; auth: {headers: {Authorization:s3cret}} | a name without a value
          $callers; auth: {headers: {Authorization: "Bearer ${NONE:-}"}} | nothing after its scheme
          $callers; auth: {headers: {A: "s3cret\\r\\nB: 1"}} | printable ASCII on one line
          $callers; auth: {headers: {A: s3creté}} | printable ASCII on one line
          $callers; auth: {headers: {"A B": s3cret}} | a name that cannot be used
          $callers; auth: {headers: {A: s3cret, a: s3cret}} | listed twice
          $callers; auth: {headers: {Host: s3cret}} | written by the gateway itself
          $callers; auth: {headers: {Content-Length: 1}} | written by the gateway itself
          $callers; auth: {headers: {Idempotency-Key: s3cret}} | cannot set Idempotency-Key
          $callers; auth: {headers: {Content-Type: s3cret}} | cannot set Content-Type
          $callers; auth: {headers: {Ref: s3cret}}; key: {send: "header:Ref"} | cannot set Ref
          $callers; auth: {headers: {Stripe-Account: s3cret}}; preset: stripe | cannot set Stripe-Account
          $callers; auth: {headers: {Shop: s3cret}}; formerly: {scope: "header:Shop"} | cannot set Shop
          $callers; auth: {oauth2: {client_id: a, client_secret: s3cret}} | token_url: is required
          $callers; auth: {oauth2: {$client}} | client_secret: is required
          $callers; auth: {oauth2: {$client, client_secret: " "}} | client_secret: is empty
          $callers; auth: {oauth2: {token_url: /s3cret}} | must start with https://
          $callers; auth: {oauth2: {token_url: "https://a:s3cret@b.example"}} | cannot hold a user
          $callers; auth: {oauth2: {$client, client_secret: s3cret, params: {grant_type: a}}} | cannot be set here
          $callers; $key; preserve_host: true | beside preserve_host
          $callers; $key; credentials: {token_route: POST /token} | token_route: is for callers
          $callers; $key; routes: [{match: POST /a, credentials: {token_route: POST /token}}] | token_route: is for callers
          $callers; preset: github-webhook; verify: false | receives webhooks
          """)
  void aFaultIsNamedWithoutItsSecret(String settings, String message) {
    assertThat(error(bankWith(expand(settings)))).contains(message).doesNotContain("s3cret");
  }

  @Test
  void aShortTokenDrawsAWarning() throws ConfigException {
    assertThat(config("callers: {billing: s3cret}").warnings())
        .singleElement()
        .asString()
        .contains("callers.billing: is short enough to be guessed")
        .doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource({"http://bank.example, 2", "http://127.0.0.1:1, 0", "https://bank.example, 0"})
  void plainHttpToAnotherHostIsWarnedAbout(String url, int warnings) throws ConfigException {
    String yaml =
        expand("$callers; auth: {oauth2: {token_url: \"URL/t\", client_id: a, client_secret: b}}");

    assertThat(load(bankWith(yaml).replaceAll("https://bank.example|URL", url)).warnings())
        .hasSize(warnings)
        .allMatch(warning -> warning.contains("in the clear"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retention: 7d | $callers | ''
          $callers | $callers; $key | auth is added
          $callers; $key | $callers | auth is removed
          $callers; $key | $callers; auth: {headers: {authorization: "Bearer s3cret\\n"}} | ''
          $callers; $key | $callers; auth: {headers: {Authorization: Bearer new}} | auth changes
          $callers; $key | $callers; auth: {headers: {Authorization: Bearer new}}; credentials: {equivalent: [[Bearer s3cret, Bearer new]]} | credentials.equivalent changes
          $callers; auth: {oauth2: {$client, client_secret: a}} | $callers; auth: {oauth2: {$client, client_secret: b}} | ''
          $callers; auth: {oauth2: {$client, client_secret: a}} | $callers; auth: {oauth2: {$client2, client_secret: a}} | auth changes
          """)
  void aChangeOfAccountDrawsAWarningWithOrWithoutFormerly(String before, String after, String told)
      throws ConfigException {
    for (String more : List.of("", "; formerly: {name: payments}")) {
      List<Change> changes = IdentityChanges.between(config(before + more), config(after + more));

      assertThat(changes).hasSize(told.isEmpty() ? 0 : 1).noneMatch(Change::isUnsafe);
      assertThat(changes)
          .allSatisfy(each -> assertThat(each.warning()).contains(told).doesNotContain("s3cret"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $key | 5202df15887c4152 4777a0a1ee4ecdeb
          auth: {oauth2: {$client, client_secret: s3cret}} | 1b4e43a494cb22d3 4777a0a1ee4ecdeb
          """)
  void theHashesThatRecordsHoldNeverChange(String auth, String hashes) throws ConfigException {
    Upstream upstream = bank(expand("$callers; " + auth));
    Request request =
        new Request("POST", "/payments", null, Headers.of("Idempotency-Key", "k"), Bytes.EMPTY);
    CallerProof kept = CallerProof.of(CallerProof.NONE.withName("billing").parts());
    Identity identity =
        ((Identification.Keyed) upstream.fallback().identity().identify(request, Map.of(), kept))
            .identity();
    Binding binding = identity.binding();

    assertThat(identity.credentialSource()).isEqualTo(Identity.CredentialSource.HELD);
    assertThat(
            List.of(
                    upstream.auth(),
                    upstream.callers(),
                    upstream.fallback(),
                    UpstreamSettings.of(upstream))
                .toString())
        .doesNotContain("s3cret");
    assertThat(binding.url().toHex() + " " + binding.credentials().toHex()).isEqualTo(hashes);
  }

  @Test
  void aKeptRequestIsAdmittedWhileItsCallerIsListed() throws ConfigException {
    Upstream listing = bank(expand("$callers"));
    Route route = listing.fallback();
    CallerProof unnamed = CallerProof.of(List.of(Bytes.EMPTY, Bytes.EMPTY));

    assertThat(listing.admits(unnamed.withName("billing"), route)).isTrue();
    assertThat(listing.admits(unnamed.withName("agent"), route)).isFalse();
    assertThat(listing.admits(unnamed, route)).isFalse();
    assertThat(bank("retention: 7d").admits(unnamed, route)).isTrue();
  }

  private static Config config(String settings) throws ConfigException {
    return load(bankWith(expand(settings)));
  }

  private static String expand(String settings) {
    String yaml = settings.replace("; ", "\n");
    for (Map.Entry<String, String> shorthand : SHORTHANDS.entrySet()) {
      yaml = yaml.replace(shorthand.getKey(), shorthand.getValue());
    }
    return yaml;
  }
}
