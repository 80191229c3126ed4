package io.oncegate.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A temporary folder with a gateway's configuration file, its state folder and any embedded store.
 */
final class GatewayFolder implements AutoCloseable {
  private static final Map<String, String> SECTIONS =
      Map.of(
          "listen:",
          " 127.0.0.1:0",
          "admin:",
          " {listen: \"127.0.0.1:0\"}",
          "log:",
          " {access: false}",
          "store:",
          " {path: data}");

  private final Path path;

  /** Adds ephemeral ports and a store of its own, where the YAML names none. */
  GatewayFolder(String partialYaml) {
    try {
      path = Files.createTempDirectory("oncegate-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    write(partialYaml);
  }

  void write(String partialYaml) {
    var whole = new StringBuilder(partialYaml).append('\n');
    SECTIONS.forEach(
        (name, value) -> {
          if (partialYaml.lines().noneMatch(line -> line.startsWith(name))) {
            whole.append(name).append(value).append('\n');
          }
        });
    try {
      Files.writeString(configFile(), whole);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path path() {
    return path;
  }

  Path stateFolder() {
    return path.resolve("state");
  }

  Path configFile() {
    return path.resolve("oncegate.yaml");
  }

  @Override
  public void close() {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
