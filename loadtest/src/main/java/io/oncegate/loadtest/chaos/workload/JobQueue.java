package io.oncegate.loadtest.chaos.workload;

import io.oncegate.loadtest.chaos.settings.Timings;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** An at-least-once queue: a job whose caller fails, dies or falls silent is delivered again. */
public final class JobQueue implements AutoCloseable {
  private static final int BACKLOG = 256;

  private final BlockingQueue<QueuedJob> ready = new LinkedBlockingQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final ServerSocket listener;

  public JobQueue() {
    try {
      listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.submit(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  void add(QueuedJob job) {
    ready.add(job);
  }

  void addLater(QueuedJob job, long delayMillis) {
    timer.schedule(() -> add(job), delayMillis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    timer.shutdownNow();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Void accept() throws IOException {
    while (true) {
      Socket worker = listener.accept();
      threads.submit(() -> feed(worker));
    }
  }

  private Void feed(Socket worker) throws IOException, InterruptedException {
    try (worker) {
      var in = new DataInputStream(new BufferedInputStream(worker.getInputStream()));
      var out = new DataOutputStream(new BufferedOutputStream(worker.getOutputStream()));
      while (true) {
        QueuedJob job = ready.take();
        if (job.habit != CallerHabit.RETRIES) {
          deliverOnce(job, in, out);
        } else if (job.end == QueuedJob.End.OPEN) {
          deliver(job, in, out);
        }
      }
    }
  }

  private void deliver(QueuedJob job, DataInputStream in, DataOutputStream out) throws IOException {
    // A paused caller wakes to find its job given to another.
    ScheduledFuture<?> redelivery =
        timer.schedule(
            () -> job.round.retry(job), Timings.REDELIVERY_MILLIS, TimeUnit.MILLISECONDS);
    boolean again = true;
    try {
      again = job.round.onReply(job, call(job, in, out));
    } finally {
      if (redelivery.cancel(false) && again) {
        job.round.retry(job);
      }
    }
  }

  private static void deliverOnce(QueuedJob job, DataInputStream in, DataOutputStream out)
      throws IOException {
    CallerReply reply = CallerReply.none("the caller died");
    try {
      reply = call(job, in, out);
    } finally {
      job.round.onOnlyTry(job, new OnlyTry(System.currentTimeMillis(), reply));
    }
  }

  private static CallerReply call(QueuedJob job, DataInputStream in, DataOutputStream out)
      throws IOException {
    new JobMessage(job.round.account(), job.action, job.habit).write(out);
    return CallerReply.read(in);
  }
}
