package io.oncegate.loadtest.overload;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.oncegate.loadtest.support.Checkout;
import io.oncegate.loadtest.support.GatewayServer;
import io.oncegate.loadtest.support.InMemoryRedis;
import io.oncegate.loadtest.support.NginxProvider;
import io.oncegate.loadtest.support.Programs;
import io.oncegate.loadtest.support.TempFolder;
import io.oncegate.loadtest.support.Texts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A gateway with its Redis and provider, and the means to call it. */
final class Deployment implements AutoCloseable {
  private static final int CALLERS = 32;

  final TempFolder folder = new TempFolder("oncegate-overload");
  private final EventLoopGroup loops =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  final InMemoryRedis redis;
  final NginxProvider provider;
  final GatewayServer gateway;

  Deployment(Checkout checkout, Map<String, String> settings, List<String> javaOptions) {
    provider = new NginxProvider(checkout, folder);
    redis = new InMemoryRedis(folder);
    gateway = new GatewayServer(checkout, folder, provider, redis, settings, javaOptions);
  }

  static String newKey() {
    return UUID.randomUUID().toString();
  }

  ClientConnection connect() {
    return new ClientConnection(loops, gateway.port());
  }

  /** Posts numbered requests, a few at a time, and waits for their answers. */
  AnswerCounts postAll(String path, int count, IntFunction<String> key, IntFunction<String> body) {
    AnswerCounts answers = new AnswerCounts();
    inParallel(
            CALLERS,
            caller -> {
              try (ClientConnection connection = connect()) {
                for (int i = caller; i < count; i += CALLERS) {
                  answers.add(
                      connection
                          .send(path, key.apply(i), ClientConnection.ascii(body.apply(i)))
                          .join());
                }
              }
            })
        .join();
    return answers;
  }

  /** The heap that is left after a full collection. */
  double liveHeapMib() {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String histogram =
        Programs.run(folder, jcmd, String.valueOf(gateway.process().pid()), "GC.class_histogram");
    return Double.parseDouble(Texts.find("^Total\\s+\\d+\\s+(\\d+)", histogram)) / (1 << 20);
  }

  /** Runs numbered tasks, each on a thread of its own. */
  static CompletableFuture<Void> inParallel(int count, IntConsumer task) {
    return CompletableFuture.allOf(
        IntStream.range(0, count)
            .mapToObj(
                number ->
                    CompletableFuture.runAsync(
                        () -> task.accept(number),
                        work -> new Thread(work, "caller-" + number).start()))
            .toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    gateway.close();
    redis.close();
    provider.close();
    folder.close();
  }
}
