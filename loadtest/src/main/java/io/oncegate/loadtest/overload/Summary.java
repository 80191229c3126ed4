package io.oncegate.loadtest.overload;

import io.oncegate.loadtest.support.ChildProcess;
import io.oncegate.loadtest.support.GatewayServer;
import io.oncegate.loadtest.support.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The checks of one run, each with what was seen. */
final class Summary {
  private final List<String> lines = new ArrayList<>();
  private boolean passed = true;

  void check(boolean holds, String what, Object seen) {
    passed &= holds;
    lines.add((holds ? "ok      " : "FAILED  ") + what + ": " + seen);
  }

  void checkFlat(String what, Trend trend, double allowed) {
    check(trend.isFlat(allowed), Texts.format("%s grows by at most %.0f", what, allowed), trend);
  }

  void checkAlive(GatewayServer gateway) {
    ChildProcess process = gateway.process();
    boolean sound =
        process.isAlive()
            && !Pattern.compile("OutOf\\w*MemoryError").matcher(process.output()).find();
    check(
        sound,
        "The gateway lives, with no OutOfMemoryError",
        sound ? "yes" : "its log ends:\n" + process.tail());
  }

  boolean passed() {
    return passed;
  }

  @Override
  public String toString() {
    return String.join("\n", lines) + (passed ? "\nPassed." : "\nFailed.");
  }
}
