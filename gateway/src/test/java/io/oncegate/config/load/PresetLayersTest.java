package io.oncegate.config.load;

import static io.oncegate.config.Configs.load;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.config.Config;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PresetLayersTest {
  static List<String> presets() {
    return Presets.names();
  }

  @ParameterizedTest
  @MethodSource("presets")
  void everyPresetLoadsWithoutWarnings(String name) throws Exception {
    String verify = name.contains("webhook") ? ", verify: false" : "";
    Config config =
        load("upstreams: {it: {url: 'http://127.0.0.1:1', preset: " + name + verify + "}}");

    assertThat(config.warnings()).isEmpty();
    assertThat(config.upstreams().get(0).url()).hasToString("http://127.0.0.1:1");
  }
}
