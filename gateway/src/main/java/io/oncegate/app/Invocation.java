package io.oncegate.app;

import io.oncegate.state.StateFolder;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** The surroundings of a command. The root command holds them, so that a test can give its own. */
public interface Invocation {
  static Invocation of(CommandSpec command) {
    return (Invocation) command.root().userObject();
  }

  Map<String, String> environment();

  default StateFolder stateFolder() {
    return StateFolder.of(environment());
  }
}
