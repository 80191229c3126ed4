package io.oncegate.store.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.store.cache.TransferQueue.Transfer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransferQueueTest {
  private final TransferQueue queue = new TransferQueue(10);
  private final List<String> started = new ArrayList<>();

  @Test
  void oneUpstreamsFloodFillsOnlyItsOwnQueueAndTheOtherGetsItsTurn() {
    Transfer first = offer("flood", 50);
    Transfer second = offer("flood", 50);
    for (int i = 1; i < TransferQueue.MAX_WAITING; i++) {
      offer("flood", 50);
    }
    assertThat(queue.offer(new Transfer("flood", 1, () -> {}))).isFalse();
    offer("bank", 1);

    queue.finish(first);
    queue.finish(second);

    assertThat(started).containsExactly("flood", "flood", "bank");
  }

  @Test
  void aWithdrawnTransferNeverStartsAndMakesWayForTheNext() {
    Transfer running = offer("a", 5);
    Transfer tooLarge = offer("b", 6);
    offer("c", 5);

    assertThat(queue.withdraw(tooLarge)).isTrue();
    assertThat(queue.withdraw(running)).isFalse();
    queue.finish(running);

    assertThat(started).containsExactly("a", "c");
  }

  private Transfer offer(String upstream, long bytes) {
    Transfer transfer = new Transfer(upstream, bytes, () -> started.add(upstream));
    assertThat(queue.offer(transfer)).isTrue();
    return transfer;
  }
}
