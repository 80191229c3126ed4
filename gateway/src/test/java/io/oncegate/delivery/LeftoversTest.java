package io.oncegate.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.channel.embedded.EmbeddedChannel;
import io.oncegate.config.Configs;
import io.oncegate.memory.MemoryBudget;
import io.oncegate.spi.DeliveryListener;
import io.oncegate.store.Backend;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What a gateway without {@code notify} does about events that its store holds. */
class LeftoversTest extends DeliveryFixture implements DeliveryListener {
  private final EmbeddedChannel clock = new EmbeddedChannel();
  private final Set<String> served = ConcurrentHashMap.newKeySet();

  @Test
  void itOnlyCountsThemEveryTenMinutesAndHasNoThread() throws Exception {
    owe("old", 1, "bank", 2 * DAY);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (EventDelivery unused = withoutReceivers()) {
      pass(60);

      assertThat(outbox.calls).isEqualTo(6);
      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(each -> !before.contains(each) && each.getName().contains("oncegate-events"));
    }
  }

  @Test
  void itServesAQueueWhoseEventsAreOldEnoughToBeGivenUp() throws Exception {
    owe("old", 1, "bank", 3 * DAY);
    try (EventDelivery unused = withoutReceivers()) {
      pass(1);

      await().until(() -> served.contains("old"));
    }
  }

  private EventDelivery withoutReceivers() throws Exception {
    var backend =
        (Backend)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Backend.class},
                (self, method, arguments) -> outbox);
    clock.freezeTime();
    return new EventDelivery(
        Configs.load("upstreams: {bank: {url: \"http://127.0.0.1:1\"}}"),
        new EventDelivery.DeliveryParts(
            backend, clock.eventLoop(), () -> true, new MemoryBudget(0), this));
  }

  private void pass(int minutes) {
    for (int minute = 0; minute < minutes; minute++) {
      clock.advanceTimeBy(1, TimeUnit.MINUTES);
      clock.runPendingTasks();
      ForkJoinPool.commonPool().awaitQuiescence(30, TimeUnit.SECONDS);
    }
  }

  @Override
  public void onServing(String receiver) {
    served.add(receiver);
  }

  @Override
  public void onTry(String receiver, PostResult result) {}

  @Override
  public void onGivenUp(String receiver) {}
}
