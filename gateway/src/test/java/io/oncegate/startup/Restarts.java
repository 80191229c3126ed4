package io.oncegate.startup;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Message;
import io.oncegate.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Tests that stop and start gateways. Each has its own provider, machine and stores. */
abstract class Restarts {
  private static final Logger KEEPER = (Logger) LoggerFactory.getLogger(SettingsKeeper.class);

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  final FakeProvider provider = own(FakeProvider.start());
  final List<String> logged = new CopyOnWriteArrayList<>();
  @TempDir Path folder;
  Machine machine;

  @BeforeEach
  void setUp() throws IOException {
    machine = machine("first");
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            logged.add(event.getFormattedMessage());
          }
        };
    appender.start();
    KEEPER.addAppender(appender);
    own(() -> KEEPER.detachAppender(appender));
  }

  @AfterEach
  void stopEverything() throws Exception {
    for (AutoCloseable resource : owned) {
      resource.close();
    }
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  Machine machine(String name) throws IOException {
    return own(new Machine(folder.resolve(name), folder.resolve(name + "-state"), provider.url()));
  }

  static String upstream(String name, String settings) {
    return "upstreams: {%s: {url: \"$provider\", %s}}\n".formatted(name, settings);
  }

  static String bank(String settings) {
    return upstream("bank", settings);
  }

  static String on(RedisServer redis) {
    return "store: {redis: \"" + redis.url() + "\"}\n";
  }

  static void assertAnswered(Message answer, String idempotencyStatus) {
    assertThat(answer.status() + " " + answer.header("Idempotency-Status"))
        .as("%s", answer)
        .isEqualTo("201 " + idempotencyStatus);
  }

  void assertSent(int times) {
    assertThat(provider.calls()).hasSize(times);
  }
}
