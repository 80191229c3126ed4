package io.oncegate.config.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.app.Backends;
import io.oncegate.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Helm chart's schema knows the gateway's settings, so that a mistake under {@code config} is
 * refused before a pod is stopped for it. Helm cannot refer to another file of a chart.
 */
class ChartSchemaTest {
  private static final String FILE = "deploy/helm/oncegate/values.schema.json";
  private static final String DEFINITIONS = "  \"definitions\": {\n";

  @Test
  void theChartsDefinitionsAreTheGeneratedOnes() throws IOException {
    String gateway = JsonSchemaGenerator.generate(Backends.configLoader().schema());
    var root = (ObjectNode) JsonMapper.shared().readTree(gateway);
    root.remove(List.of("$schema", "$comment", "title", "definitions"));
    String chart = Manual.read(FILE);
    String expected =
        chart.substring(0, chart.indexOf(DEFINITIONS))
            + DEFINITIONS
            + "    \"gateway\": %s,\n".formatted(root)
            + gateway.substring(gateway.indexOf(DEFINITIONS) + DEFINITIONS.length());
    if (Boolean.getBoolean("generate")) {
      Files.writeString(Manual.ROOT.resolve(FILE), expected);
    }

    assertThat(Manual.read(FILE))
        .as("%s, which ./mvnw test -Dtest='*SchemaTest' -Dgenerate rewrites", FILE)
        .isEqualTo(expected);
  }
}
