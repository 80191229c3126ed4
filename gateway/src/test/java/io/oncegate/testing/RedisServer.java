package io.oncegate.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A redis-server process on a free loopback port, with a folder of its own. The environment
 * variable REDIS_SERVER names another binary, such as Valkey's.
 */
public final class RedisServer implements AutoCloseable {
  private static final String BINARY = System.getenv().getOrDefault("REDIS_SERVER", "redis-server");

  private static final String QUICK = "save \"\"\nrepl-diskless-sync-delay 0\n";

  /** In memory where there is room, so that a sync after every write costs nothing. */
  private static final Path PARENT =
      Path.of(
          new File("/dev/shm").getUsableSpace() > 1L << 30
              ? "/dev/shm"
              : System.getProperty("java.io.tmpdir"));

  private final int port = Ports.free();
  private final Path folder;
  private final List<String> command = new ArrayList<>();
  private final Thread reaper = new Thread(this::kill);
  private volatile Process process;

  private RedisServer(String config, String... extraArgs) {
    try {
      folder = Files.createTempDirectory(PARENT, "oncegate-redis");
      Path file = Files.writeString(folder.resolve("redis.conf"), config);
      command.addAll(List.of(BINARY, file.toString(), "--bind", "127.0.0.1", "--port", "" + port));
      command.addAll(List.of(extraArgs));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    restart();
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  /** A durable server, which a gateway accepts as it is. */
  public static RedisServer start(String... extraArgs) {
    return new RedisServer(QUICK + "appendonly yes\nappendfsync always\n", extraArgs);
  }

  /** A server without an append-only file, as Redis is shipped. */
  public static RedisServer stock(String... extraArgs) {
    return new RedisServer(QUICK, extraArgs);
  }

  /** A Sentinel with these lines in its configuration. */
  public static RedisServer sentinel(String config) {
    return new RedisServer(config, "--sentinel");
  }

  /** A Sentinel that knows this primary as "books", and replaces it within about a second. */
  public static RedisServer sentinelOf(RedisServer primary) {
    return sentinel(
        """
        sentinel monitor books 127.0.0.1 %d 1
        sentinel down-after-milliseconds books 500
        sentinel failover-timeout books 2000
        """
            .formatted(primary.port()));
  }

  public int port() {
    return port;
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /**
   * Runs one command as the default user. An array's elements come one to a line, nil is empty, and
   * an error is its text. Each character stands for one byte.
   */
  public String cli(String... words) {
    StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
    for (String word : words) {
      request.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
    }
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(30_000);
      socket.getOutputStream().write(request.toString().getBytes(ISO_8859_1));
      return readReply(new BufferedInputStream(socket.getInputStream()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String readReply(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("Redis closed the connection");
      }
      line.append((char) next);
    }
    String rest = line.substring(1, line.length() - 1);
    if (line.charAt(0) == '*') {
      List<String> elements = new ArrayList<>();
      for (int i = Integer.parseInt(rest); i > 0; i--) {
        elements.add(readReply(in));
      }
      return String.join("\n", elements);
    }
    if (line.charAt(0) == '$') {
      int length = Integer.parseInt(rest);
      return length < 0 ? "" : new String(in.readNBytes(length + 2), 0, length, ISO_8859_1);
    }
    return rest;
  }

  /** Becomes a replica, and returns once it has the primary's data. */
  public void follow(int primaryPort) {
    cli("REPLICAOF", "127.0.0.1", "" + primaryPort);
    await().until(() -> cli("INFO", "replication").contains("master_link_status:up"));
  }

  /** After a sync, writes reach a replica only once it has reported back, up to a second later. */
  public void awaitAcknowledgingReplica() {
    await()
        .until(
            () -> {
              cli("PUBLISH", "replicated", "");
              return cli("INFO", "replication").matches("(?s).*state=online,offset=[1-9].*");
            });
  }

  /** Every write that it has ever taken, with one character for each byte. */
  public String appendOnlyLog() throws IOException {
    StringBuilder log = new StringBuilder();
    try (Stream<Path> files = Files.list(folder.resolve("appendonlydir"))) {
      for (Path file : files.toList()) {
        log.append(Files.readString(file, ISO_8859_1));
      }
    }
    return log.toString();
  }

  /** As kill -9. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Starts again as on a new volume. */
  public void restartEmpty() {
    kill();
    delete(folder.resolve("appendonlydir"));
    delete(folder.resolve("dump.rdb"));
    restart();
  }

  /** Makes a snapshot fail. A server with a {@code save} rule then answers writes with MISCONF. */
  public void failToSave() {
    try {
      Files.createDirectories(folder.resolve("dump.rdb").resolve("in the way"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    cli("BGSAVE");
  }

  /** Takes a snapshot. What is returned restarts the server from it. */
  public Runnable backUp() {
    cli("SAVE");
    try {
      byte[] snapshot = Files.readAllBytes(folder.resolve("dump.rdb"));
      return () -> restore(snapshot);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void restore(byte[] snapshot) {
    kill();
    Path files = folder.resolve("appendonlydir");
    delete(files);
    try {
      Files.write(folder.resolve("dump.rdb"), snapshot);
      Files.write(Files.createDirectory(files).resolve("backup.rdb"), snapshot);
      Files.writeString(files.resolve("appendonly.aof.manifest"), "file backup.rdb seq 1 type b\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    restart();
  }

  /** Kills the server if it runs, then starts it on the same port and folder. */
  public void restart() {
    kill();
    Path log = folder.resolve("redis.log");
    try {
      process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      await()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofSeconds(30))
          .ignoreException(UncheckedIOException.class)
          .until(() -> !process.isAlive() || !cli("PING").startsWith("LOADING"));
      if (!process.isAlive()) {
        throw new IllegalStateException(BINARY + " did not start:\n" + Files.readString(log));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("The tests need " + BINARY + "; scripts/setup installs it", e);
    }
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(reaper);
    delete(folder);
  }

  private static void delete(Path tree) {
    try (Stream<Path> files = Files.exists(tree) ? Files.walk(tree) : Stream.empty()) {
      files.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
