package io.oncegate.cli.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.admin.RigTest;
import io.oncegate.testing.Cli;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the command against a real admin listener. */
abstract class CommandTest extends RigTest {
  record Run(int exitCode, String out, String err) {
    Run assertExit(int expected, String... inErr) {
      assertThat(exitCode).as("%s", this).isEqualTo(expected);
      Stream.of(inErr).forEach(assertThat(err)::contains);
      assertThat(err).doesNotContain("\tat ");
      return this;
    }

    JsonNode json() {
      return JsonMapper.shared().readTree(out);
    }

    /** A field of each line of NDJSON. */
    List<String> each(String field) {
      return out.lines()
          .map(line -> JsonMapper.shared().readTree(line).get(field).asString())
          .toList();
    }
  }

  /** {@code words} is split at spaces; each of {@code more} is one argument. */
  Run records(String words, Object... more) {
    return recordsAt(rig.url(), words, more);
  }

  Run recordsAt(String url, String words, Object... more) {
    Object[] arguments =
        Stream.of(("records " + words).split(" ", -1), more, new Object[] {"--admin", url})
            .flatMap(Stream::of)
            .toArray();
    Cli run = Cli.inEnvironment(rig.environment(), arguments);
    return new Run(run.status(), run.out(), run.err());
  }
}
