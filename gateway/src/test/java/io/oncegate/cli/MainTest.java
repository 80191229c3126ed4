package io.oncegate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.admin.AdminRig;
import io.oncegate.testing.Cli;
import io.oncegate.testing.Manual;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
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
  void thePathOfAUrlIsPrintedOnlyOnRequest() throws IOException {
    Path file = folder.resolve("oncegate.yaml");
    String url = "http://127.0.0.1:1/bot1:s3cret";
    String yaml = "upstreams: {chat: {url: \"" + url + "\"}}\n";

    assertThat(Cli.oncegate("check", "-c", Files.writeString(file, yaml)).assertExit(0).out())
        .contains("chat -> http://127.0.0.1:1")
        .doesNotContain("s3cret");
    assertThat(
            Cli.oncegate("check", "-c", Files.writeString(file, yaml + "log: {paths: true}")).out())
        .contains(url);
    for (String wrong :
        List.of(url, url + "?a=b", "chat=" + url + "?a", "chat=" + url + " a", "chat=x" + url)) {
      assertThat(Cli.oncegate("run", "--upstream", wrong).assertExit(2).err())
          .doesNotContain("s3cret");
    }
    for (String wrong :
        List.of(
            "chat: " + url,
            "chat: {url:" + url + "}",
            "chat: {url: \"" + url,
            "chat: {uri: " + url + "}",
            "chat: {url: [" + url + "]}")) {
      Files.writeString(file, "upstreams:\n  " + wrong);
      assertThat(Cli.oncegate("check", "-c", file).assertExit(2).err()).doesNotContain("s3cret");
    }
  }

  @Test
  @Timeout(60) // A gateway that starts would serve for ever.
  void aStoreThatIsRefusedEndsTheStartWith2() throws Exception {
    new AdminRig(folder, "").close();
    Path file =
        Files.writeString(
            folder.resolve("oncegate.yaml"),
            """
            listen: 0
            admin: {listen: 0}
            store: {path: data, id: another-store}
            upstreams: {bank: {url: "http://127.0.0.1:1"}}
            """);

    Cli.oncegate("run", "-c", file).assertExit(2, "another-store");
  }

  @Test
  void allowLossHidesNoMistakeInTheFile() throws IOException {
    Path file = folder.resolve("oncegate.yaml");
    for (String store : List.of("redis://127.0.0.1:1", "{prefix: other}")) {
      Files.writeString(file, "upstreams: {bank: {url: \"http://127.0.0.1:1\"}}\nstore: " + store);

      Cli.oncegate("run", "--allow-loss", "-c", file).assertExit(2, "oncegate.yaml:2: store");
    }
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
