package io.oncegate.release;

import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Manual;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** A shipped configuration with only its addresses, folder and secrets replaced, for a test. */
final class LocalConfiguration {
  private static final String ANY_PORT = "127.0.0.1:0";
  private static final YAMLMapper YAML =
      YAMLMapper.builder().disable(YAMLWriteFeature.WRITE_DOC_START_MARKER).build();

  /** The header that a gateway on this configuration takes, if the file names a token. */
  static final String AUTHORIZATION = "Authorization: Bearer " + Manual.withSecrets("${TOKEN}");

  private LocalConfiguration() {}

  /** The Redis URL is used only if the file has one. */
  static String of(String yaml, FakeProvider provider, String redisUrl) {
    var file = (ObjectNode) YAML.readTree(Manual.withSecrets(yaml));
    file.put("listen", ANY_PORT);
    file.withObjectProperty("admin").put("listen", ANY_PORT);
    ObjectNode store = file.withObjectProperty("store");
    if (store.has("redis")) {
      store.put("redis", redisUrl);
    } else {
      store.put("path", "records");
    }
    for (JsonNode node : file.required("upstreams")) {
      var upstream = (ObjectNode) node;
      upstream.put("url", provider.url());
      if (upstream.has("listen")) {
        upstream.put("listen", ANY_PORT);
      }
    }
    return YAML.writeValueAsString(file);
  }
}
