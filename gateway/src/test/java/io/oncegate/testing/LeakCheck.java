package io.oncegate.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails any test class that leaks a Netty buffer. JUnit finds it through META-INF/services. */
public final class LeakCheck implements AfterAllCallback {
  private static final BlockingQueue<String> REPORTS = new LinkedBlockingQueue<>();

  static {
    ByteBufUtil.setLeakListener((type, records) -> REPORTS.add(type + records));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    assertThat(collectLeaks()).as("leaked buffers").isEmpty();
  }

  /** Netty sees a leak only once the buffer is collected, and reports at the next allocation. */
  static List<String> collectLeaks() {
    var collected = new ReferenceQueue<Object>();
    var canary = new WeakReference<>(new Object(), collected);
    System.gc();
    await().until(() -> collected.poll() == canary);
    ByteBufAllocator.DEFAULT.buffer(1).release();
    var leaks = new ArrayList<String>();
    REPORTS.drainTo(leaks);
    return leaks;
  }
}
