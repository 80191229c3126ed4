package io.oncegate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's own files, as tests read them. */
public final class Manual {
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:file:(?:\\$\\{[^}]*}|[^}])*|\\w+)}");

  private Manual() {}

  public static String read(String name) {
    return contentOf(ROOT.resolve(name).toFile(), UTF_8);
  }

  /** The names, from the root, of the files in a folder that end so. */
  public static List<String> files(String folder, String ending) {
    try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
      return files
          .map(file -> ROOT.relativize(file).toString())
          .filter(name -> name.endsWith(ending))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<String> pages() {
    return Stream.concat(
            Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"),
            files("docs", ".md").stream())
        .toList();
  }

  /** A page's fenced blocks in one language. */
  public static List<String> blocks(String page, String language) {
    return all("(?ms)^```" + language + "\n(.*?)^```", read(page));
  }

  /** The first group of each match. */
  public static List<String> all(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /**
   * Puts a value of the right kind wherever a configuration reads a secret that only its user has.
   */
  public static String withSecrets(String yaml) {
    return REFERENCE.matcher(yaml).replaceAll(reference -> secret(reference.group()));
  }

  private static String secret(String reference) {
    if (reference.matches("(?i).*redis.url.*")) {
      return "redis://127.0.0.1:1";
    }
    if (reference.matches("(?i).*notify.*")) {
      return "whsec_" + "A".repeat(32);
    }
    // No two operators or callers may share a token.
    return all("(?i)(on.call|finance|agent)", reference).stream().findFirst().orElse("")
        + "A".repeat(43);
  }
}
