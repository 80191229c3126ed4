package io.oncegate.loadtest.chaos.workload;

import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.chaos.settings.Timings;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** A worker process: takes a job from the queue, tries it once, and reports what it got. */
public final class CallerProcess {
  public static final int WORKERS = 24;
  public static final String READY = "The caller is working";

  private final List<Integer> ports;
  private final Map<Integer, Long> failedAtMillis = new ConcurrentHashMap<>();

  private CallerProcess(List<Integer> ports) {
    this.ports = ports;
  }

  /**
   * The queue's port; the ports to call, separated by commas; and for the lock recipe, its Redis.
   */
  public static void main(String[] args) {
    int queuePort = Integer.parseInt(args[0]);
    CallerProcess caller =
        new CallerProcess(Stream.of(args[1].split(",")).map(Integer::valueOf).toList());
    Function<JobMessage, CallerReply> call =
        args.length > 2
            ? new LockRecipe(StoreTopology.valueOf(args[2]), args[3], caller::send)
            : caller::send;
    for (int i = 0; i < WORKERS; i++) {
      new Thread(() -> work(queuePort, call)).start();
    }
    System.out.println(READY);
  }

  private static void work(int queuePort, Function<JobMessage, CallerReply> call) {
    try (Socket queue = new Socket(InetAddress.getLoopbackAddress(), queuePort)) {
      var in = new DataInputStream(new BufferedInputStream(queue.getInputStream()));
      var out = new DataOutputStream(new BufferedOutputStream(queue.getOutputStream()));
      while (true) {
        call.apply(JobMessage.read(in)).write(out);
      }
    } catch (IOException e) {
      System.out.println("The queue is gone: " + e);
      System.exit(0);
    }
  }

  /** Balances as a load balancer would: at random, avoiding a port that has just failed. */
  private CallerReply send(JobMessage message) {
    long since = System.currentTimeMillis() - Timings.AVOID_MILLIS;
    List<Integer> healthy =
        ports.stream().filter(port -> failedAtMillis.getOrDefault(port, 0L) < since).toList();
    List<Integer> choice = healthy.isEmpty() ? ports : healthy;
    int port = choice.get(ThreadLocalRandom.current().nextInt(choice.size()));
    CallerReply reply = HttpCalls.post(port, message, false);
    if (reply.status() == 404) {
      // An upstream's name is in the path, and this gateway has the second one.
      reply = HttpCalls.post(port, message, true);
    }
    if (reply.status() == 0 && message.habit() != CallerHabit.HANGS_UP) {
      failedAtMillis.put(port, System.currentTimeMillis());
    }
    return reply;
  }
}
