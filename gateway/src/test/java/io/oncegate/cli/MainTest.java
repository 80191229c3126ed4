package io.oncegate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Cli;
import io.oncegate.testing.Manual;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  @TempDir Path folder;

  @Test
  void everyCommandHasHelp() {
    for (String command : Main.commandLine(Map.of()).getSubcommands().keySet()) {
      assertThat(Cli.oncegate("--help").assertExit(0).out()).contains("  " + command + " ");
      assertThat(Cli.oncegate(command, "--help").assertExit(0).out())
          .contains("Usage: oncegate " + command);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      run                                       | -c FILE or --upstream
      run -c a.yaml --upstream b=http://x       | every setting goes in the file
      run --upstream bank=bank.example          | must start with https://
      run --upstream bank                       | NAME=URL
      run -c absent.yaml                        | no such file
      sandbox --port 80800                      | 0 to 65535
      presets strip                             | stripe
      chekc                                     | check
      """)
  void aMistakeIsExplained(String words, String explanation) {
    Cli.oncegate((Object[]) words.split(" ", -1)).assertExit(2, explanation);
  }

  @Test
  void aTakenPortIsNamed() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();

      Cli.oncegate("sandbox", "--port", port).assertExit(1, ":" + port);
      Cli.oncegate(
              "run",
              "--upstream",
              "bank=http://127.0.0.1:1",
              "--listen",
              port,
              "--admin-listen",
              0,
              "--data",
              folder)
          .assertExit(1, ":" + port);
    }
  }

  @Test
  void presetsAreListedAndPrinted() {
    assertThat(Cli.oncegate("presets").assertExit(0).out()).contains("stripe ", "slack-webhook ");
    assertThat(Cli.oncegate("presets", "stripe").assertExit(0).out())
        .isEqualTo(Manual.read("gateway/src/main/resources/presets/stripe.yaml"));
  }
}
