package io.oncegate.testing;

import java.util.concurrent.CountDownLatch;

/** Holds a {@link Script} back until the test opens it, or the provider stops. */
public final class Gate {
  private final CountDownLatch opened = new CountDownLatch(1);

  public void open() {
    opened.countDown();
  }

  public void pass() throws InterruptedException {
    opened.await();
  }
}
