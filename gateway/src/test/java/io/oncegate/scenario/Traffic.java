package io.oncegate.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Message;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Callers that send one new key after another until they are closed, and retry until each is
 * answered.
 */
final class Traffic implements AutoCloseable {
  private static final int CALLERS = 4;
  private static final int MAX_KEYS = 20_000;

  private final ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
  private final List<Future<?>> callers;
  private final AtomicInteger keys = new AtomicInteger();
  private final AtomicInteger answered = new AtomicInteger();
  private final AtomicInteger broken = new AtomicInteger();
  private volatile boolean stopped;

  /** {@code send} gets a key and the number of the try. */
  Traffic(BiFunction<String, Integer, Message> send) {
    String run = UUID.randomUUID().toString();
    callers =
        IntStream.range(0, CALLERS)
            .<Future<?>>mapToObj(i -> threads.submit(() -> call(run, send)))
            .toList();
  }

  private void call(String run, BiFunction<String, Integer, Message> send) {
    for (int n; !stopped && (n = keys.incrementAndGet()) <= MAX_KEYS; answered.incrementAndGet()) {
      for (int turn = n; ; turn++) {
        try {
          Message answer = send.apply(run + n, turn);
          assertThat(answer.status()).as("%s", answer).isEqualTo(201);
          break;
        } catch (UncheckedIOException e) {
          broken.incrementAndGet();
          assertThat(turn - n).as("tries of one key").isLessThan(10);
        }
      }
    }
  }

  void awaitMore() {
    int wanted = Math.min(MAX_KEYS, answered.get() + 50);
    await().until(() -> answered.get() >= wanted || callers.stream().anyMatch(Future::isDone));
  }

  int answered() {
    return answered.get();
  }

  int brokenConnections() {
    return broken.get();
  }

  @Override
  public void close() throws ExecutionException, InterruptedException {
    stopped = true;
    threads.shutdown();
    for (Future<?> caller : callers) {
      caller.get();
    }
  }
}
