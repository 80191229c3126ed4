package io.oncegate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.cli.Main;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.util.Files;

/** How a command that ran in this JVM ended. */
public record Cli(int status, String out, String err) {
  /** Runs with an empty state folder of its own. */
  public static Cli oncegate(Object... words) {
    File state = Files.newTemporaryFolder();
    try {
      return inEnvironment(Map.of("STATE_DIRECTORY", state.toString()), words);
    } finally {
      Files.delete(state);
    }
  }

  /** The command sees no variables but these. */
  public static Cli inEnvironment(Map<String, String> environment, Object... words) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.commandLine(environment)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Stream.of(words).map(String::valueOf).toArray(String[]::new));
    return new Cli(status, out.toString(), err.toString());
  }

  public Cli assertExit(int expected, String... inErr) {
    assertThat(status).as("%s", this).isEqualTo(expected);
    Stream.of(inErr).forEach(assertThat(err)::contains);
    assertThat(err).doesNotContain("\tat ");
    return this;
  }

  /** Its output, with wrapped lines joined. */
  public String prose() {
    return out.replaceAll("\\s+", " ");
  }
}
