package io.oncegate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** How a command that ran in this JVM ended. */
public record Cli(int status, String out, String err) {
  public static Cli oncegate(Object... words) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.commandLine()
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
