package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static io.oncegate.store.Samples.inFlight;
import static io.oncegate.store.Samples.recordKey;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.channel.EventLoopGroup;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.http.Transport;
import io.oncegate.store.Backend;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** Opens a backend on one loop, and closes whatever a test started. */
abstract class RedisFixture {
  /**
   * For tests that wait for a timeout to pass. Their other calls go through {@link #eventually}.
   */
  static final long SHORT_TIMEOUT_MILLIS = 1_000;

  final long now = System.currentTimeMillis();
  final long nextWeek = now + Samples.WEEK_MILLIS;
  Backend backend;
  StoreClient client;

  final EventLoopGroup loops = Transport.newLoops("redis-test", 1);
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  final <T extends AutoCloseable> T own(T resource) {
    started.push(resource);
    return resource;
  }

  final void open(Settings settings, Bytes... encryptionKeys) throws StoreException {
    backend = own(settings.open(loops, List.of(encryptionKeys)));
    client = StoreClient.of(backend, loops.next());
  }

  final void connect(Settings settings, Bytes... encryptionKeys) throws StoreException {
    open(settings, encryptionKeys);
    await().until(() -> backend.status().canClaim());
  }

  final KeyRecord newClaim() {
    return inFlight(recordKey("bank"), nextWeek);
  }

  final KeyRecord answerTo(KeyRecord claim) {
    return Samples.completed(claim.recordKey(), nextWeek);
  }

  /** Claims new keys until one is confirmed. */
  final KeyRecord claimed() {
    return await()
        .until(this::newClaim, record -> client.write(claim(record)) instanceof StoreReply.Written);
  }

  /** Repeats a write until the store has confirmed it or shows it. */
  final KeyRecord eventually(ConditionalWrite write) {
    await()
        .until(
            () -> client.write(write),
            reply ->
                reply instanceof StoreReply.Written
                    || (reply instanceof StoreReply.Found found
                        && write.next().equals(found.record())));
    return write.record();
  }

  /** What a retry's claim finds. */
  final KeyRecord retry(KeyRecord record) {
    return StoreClient.found(client.write(claim(inFlight(record.recordKey(), nextWeek))));
  }

  static void assertFailed(StoreReply reply, String cause, boolean mayHaveLanded) {
    assertThat(reply)
        .isInstanceOfSatisfying(
            StoreReply.Failed.class,
            failed -> {
              assertThat(failed.cause()).contains(cause);
              assertThat(failed.mayHaveLanded()).as("may have landed").isEqualTo(mayHaveLanded);
            });
  }

  /** A record's key, spelled out here so that the tests do not follow a change in the product. */
  static String key(RecordId id) {
    return "og:{" + id.toString().substring(0, 2) + "}:r:" + new String(id.toBytes(), ISO_8859_1);
  }

  static String keptKey(RecordId id) {
    return key(id).replaceFirst(":r:", ":k:");
  }

  @AfterEach
  final void closeEverything() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
    loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
  }
}
