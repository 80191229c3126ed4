package io.oncegate.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.channel.EventLoopGroup;
import io.oncegate.app.Backends;
import io.oncegate.config.Config;
import io.oncegate.config.Configs;
import io.oncegate.http.Transport;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.Backend;
import io.oncegate.testing.FakeReceiver;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.TestGateway;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class NotedMarksTest {
  @Test
  void aRunningGatewayMarksItsQueueForOthersAndAStoreThatIsDownOrphansNothing() throws Exception {
    EventLoopGroup loops = Transport.newLoops("marks", 1);
    try (RedisServer redis = RedisServer.start();
        FakeReceiver app = FakeReceiver.start()) {
      String yaml =
          "store: {redis: \"%s\"}\nupstreams: {bank: {url: \"%s\"}}\nnotify: [%s]\n"
              .formatted(redis.url(), app.server().url(), app.entry("/", ""));
      Config config = Configs.load(yaml);
      try (TestGateway unused = TestGateway.start(yaml);
          Backend backend = Backends.open(config.store(), loops, new TelemetryListener() {})) {
        var marks = new NotedMarks(backend.on(loops.next()), loops.next());

        await().until(() -> !marks.mayBeMarked("unlisted").get());
        await().until(() -> marks.mayBeMarked(config.receivers().get(0).name()).get());

        redis.kill();
        assertThat(marks.mayBeMarked("unlisted").get()).isTrue();
      }
    } finally {
      loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).await();
    }
  }
}
