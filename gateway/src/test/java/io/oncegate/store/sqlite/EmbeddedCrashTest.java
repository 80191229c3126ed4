package io.oncegate.store.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.EventLoopGroup;
import io.oncegate.app.Backends;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.http.Transport;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.Samples;
import io.oncegate.store.Store;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.store.StoreSettings;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class EmbeddedCrashTest extends EmbeddedFixture {
  private static final String CONFIRMED = "confirmed ";

  @Test
  @Timeout(120)
  void anotherProcessIsRefusedAndEveryConfirmedWriteSurvivesItsKill() throws Exception {
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorg.sqlite.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                Claimant.class.getName(),
                directory.toString())
            .redirectErrorStream(true)
            .start();
    List<RecordId> confirmed = new ArrayList<>();
    try (BufferedReader output = writer.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (line.startsWith(CONFIRMED)) {
          RecordId.parse(line.substring(CONFIRMED.length())).ifPresent(confirmed::add);
        }
        if (confirmed.size() == 1) {
          assertThatThrownBy(this::open).hasMessageContaining("Another Oncegate");
        } else if (confirmed.size() == 2_000) {
          // Through the handle, which leaves the rest of the output to be read.
          writer.toHandle().destroyForcibly();
        }
      }
    } finally {
      writer.destroyForcibly().waitFor();
    }

    StoreClient client = open();

    assertThat(confirmed).hasSizeGreaterThanOrEqualTo(2_000).allMatch(id -> client.get(id) != null);
    assertThat(backend.status().loss()).isNull();
    assertThat(sql("PRAGMA integrity_check")).containsExactly("ok");
  }

  /** Claims new keys for two minutes at most, and prints each that the store confirms. */
  static final class Claimant {
    private Claimant() {}

    public static void main(String[] arguments) throws StoreException {
      EventLoopGroup loops = Transport.newLoops("claimant", 1);
      StoreSettings settings =
          new SqliteSettings(
              Path.of(arguments[0]), new CommonSettings(30_000, List.of(), false, null));
      Store store = Backends.open(settings, loops, TelemetryListener.NONE).on(loops.next());
      loops.schedule(() -> Runtime.getRuntime().halt(1), 2, TimeUnit.MINUTES);
      for (int i = 0; i < 16; i++) {
        loops.execute(() -> claimNext(store));
      }
    }

    private static void claimNext(Store store) {
      KeyRecord record = newClaim();
      store.write(
          Samples.claim(record),
          reply -> {
            if (reply instanceof StoreReply.Written) {
              System.out.println(CONFIRMED + record.id());
            }
            claimNext(store);
          });
    }
  }
}
