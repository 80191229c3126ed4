package io.oncegate.cli;

/**
 * Handles POSIX signals. A shutdown hook would know no SIGHUP, and exit with 143 after a clean
 * stop.
 */
final class Signals {
  private Signals() {}

  static void on(String name, Runnable task) {
    sun.misc.Signal.handle(new sun.misc.Signal(name), signal -> task.run());
  }
}
