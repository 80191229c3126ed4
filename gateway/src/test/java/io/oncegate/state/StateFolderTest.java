package io.oncegate.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFolderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "/one:/two, /xdg,     /home/ann, /one",
    "'',        /xdg,     /home/ann, /xdg/oncegate",
    "'',        relative, /home/ann, /home/ann/.local/state/oncegate",
    "'',        '',       /home/ann, /home/ann/.local/state/oncegate"
  })
  void theEnvironmentNamesIt(String own, String xdg, String home, String expected) {
    assertThat(StateFolder.of(Map.of("STATE_DIRECTORY", own, "XDG_STATE_HOME", xdg, "HOME", home)))
        .hasToString(expected);
  }

  @Test
  void onlyAWriteMakesItAndOnlyItsUserCanRead() throws IOException {
    Path path = folder.resolve("state/oncegate");
    StateFolder state = StateFolder.at(path);
    assertThat(state.read("note")).isNull();
    state.delete("note");
    assertThat(folder).isEmptyDirectory();

    state.write("note", "one");
    Files.setPosixFilePermissions(
        path.resolve("note"), PosixFilePermissions.fromString("rw-r--r--"));
    state.write("note", "two");

    assertThat(state.read("note")).isEqualTo("two");
    assertThat(path.toFile().list()).containsExactly("note");
    assertThat(mode(path)).isEqualTo("rwx------");
    assertThat(mode(path.resolve("note"))).isEqualTo("rw-------");
  }

  @Test
  void oneThatIsAbsentHoldsNothingAndSaysWhy() throws IOException {
    StateFolder blocked = StateFolder.at(Files.createFile(folder.resolve("file")).resolve("state"));
    StateFolder unnamed = StateFolder.of(Map.of("HOME", "?"));

    assertThatThrownBy(() -> blocked.write("note", ""))
        .hasMessageContaining("file/state cannot be written");
    assertThatThrownBy(() -> unnamed.write("note", "")).hasMessageContaining("STATE_DIRECTORY");
    assertThat(blocked.read("note")).isNull();
    assertThat(unnamed.read("note")).isNull();
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
