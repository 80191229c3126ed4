package io.oncegate.identity;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.config.Configs;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.core.SampleRequest;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Identity;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What records and pointers of format 2 are bound to. A change refuses the retries of stored keys.
 */
class GoldenBindingsTest {
  static List<JsonNode> cases() throws IOException {
    try (InputStream in =
        GoldenBindingsTest.class.getResourceAsStream("/golden/identities-v2.json")) {
      return JsonMapper.shared().readTree(in).valueStream().toList();
    }
  }

  @ParameterizedTest(name = "case {index}")
  @MethodSource("cases")
  void bindingsNeverChange(JsonNode golden) throws ConfigException {
    String yaml =
        "defaults: "
            + golden.get("settings").asString()
            + "\nupstreams: {bank: {url: \"https://API.bank.example:443/v1/\"}}";
    IdentityRules rules = Configs.load(yaml).upstreams().get(0).fallback().identity();
    Headers headers =
        Headers.of(
            golden.get("headers").valueStream().map(JsonNode::asString).toArray(String[]::new));
    Request request =
        new Request("POST", golden.get("target").asString(), null, headers, Bytes.utf8("pay"));

    Identity identity =
        Identities.keyed(
            rules.identify(
                request, Map.of(), proof(golden.path("token_request").asString(""), rules)));

    Binding binding = identity.binding();
    assertThat(
            Map.of(
                "id",
                identity.recordKey().id().toString(),
                "fingerprint",
                binding.fingerprint().toHex(),
                "credentials",
                binding.credentials().toHex(),
                "names",
                String.join(" ", binding.credentialNames()),
                "url",
                binding.url().toHex(),
                "key_place",
                binding.keyPlace().toHex(),
                "settings",
                identity.settings().toHex()))
        .isEqualTo(JsonMapper.shared().treeToValue(golden.get("expected"), Map.class));
  }

  private static CallerProof proof(String tokenRequest, IdentityRules rules) {
    Request request =
        new Request(
            "POST",
            "/token",
            null,
            Headers.of("Content-Type", "application/x-www-form-urlencoded"),
            Bytes.utf8(tokenRequest));
    IssuedToken token =
        IssuedToken.of(request, SampleRequest.response(200, "{\"access_token\":\"t\"}"), rules);
    return token == null ? CallerProof.NONE : CallerProof.NONE.withClient(token.client());
  }
}
