package io.oncegate.loadtest.support;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A process that can be killed and started again in the same place. */
public final class RestartableProcess implements AutoCloseable {
  private final Supplier<ChildProcess> launcher;
  private final String readyLine;
  private volatile ChildProcess child;

  /** Starts it without waiting, so that several can start side by side. */
  public RestartableProcess(Supplier<ChildProcess> launcher, String readyLine) {
    this.launcher = launcher;
    this.readyLine = readyLine;
    this.child = launcher.get();
  }

  public void awaitReady() {
    child.awaitLine(readyLine);
  }

  public void await(String what, BooleanSupplier condition) {
    child.await(what, condition);
  }

  /** The latest process, running or not. */
  public ChildProcess child() {
    return child;
  }

  public void kill() {
    alive().kill();
  }

  /** SIGTERM, then SIGKILL if that is not enough. */
  public void stop() {
    alive().close();
  }

  /** A process that died by itself is a finding, which a restart must not hide. */
  private ChildProcess alive() {
    if (!child.isAlive()) {
      throw new IllegalStateException("A process exited by itself. Its log ends:\n" + child.tail());
    }
    return child;
  }

  public void start() {
    child = launcher.get();
    awaitReady();
  }

  public void restart() {
    kill();
    start();
  }

  public void pauseDuring(Runnable meanwhile) {
    child.signal("STOP");
    meanwhile.run();
    child.signal("CONT");
  }

  @Override
  public void close() {
    child.kill();
  }
}
