package io.oncegate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreIdentity;
import io.oncegate.store.StoreReply;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the embedded store makes of the file that it finds at its start. */
class EmbeddedIdentityTest extends EmbeddedFixture {
  @Test
  void aNewStoreGetsAnIdOfItsOwnAndKeepsIt(@TempDir Path elsewhere) throws Exception {
    open().put(newClaim());
    StoreIdentity first = backend.status().identity();

    open();

    assertThat(first.inherited()).isFalse();
    assertThat(backend.status().identity()).isEqualTo(first);
    assertThat(backend.status().loss()).isNull();
    assertThat(backend.acceptLoss().join()).isFalse();
    directory = elsewhere;
    open();
    assertThat(backend.status().identity().continues(first.id())).isFalse();
  }

  @Test
  void aFileOfVersionOneTakesThePinWithNoStepAndShutsOutOlderPrograms() throws Exception {
    writeFileOfVersion(1);
    pinnedId = "orders";

    open();

    assertThat(backend.status().identity().id()).isEqualTo("orders");
    assertThat(backend.status().identity().inherited()).isTrue();
    assertThat(backend.status().canClaim()).isTrue();
    assertThat(sql("PRAGMA user_version")).containsExactly("4");
  }

  @Test
  void aFileOfVersionOneWithoutRecordsIsAsGoodAsEmpty() throws Exception {
    writeFileOfVersion(1);
    sql("DELETE FROM records");
    pinnedId = "orders";

    open();

    assertThat(backend.status().identity().inherited()).isFalse();
    assertThat(backend.status().loss()).contains("is empty");
  }

  @Test
  void aPinOnAnEmptyStoreIsALossUntilItIsAccepted() throws Exception {
    pinnedId = "orders";
    open();
    StoreClient client = open();

    assertFailed(client.write(Samples.claim(newClaim())), "has lost records", false);
    assertThat(backend.status().couldClaim()).isFalse();
    assertThat(backend.status().reachable()).isTrue();

    assertThat(backend.acceptLoss().join()).isTrue();
    assertThat(backend.status().couldClaim()).isTrue();
    assertThat(open().write(Samples.claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
    assertThat(backend.status().identity().id()).isEqualTo("orders");
  }

  @Test
  void aStoreWithAnotherIdIsRefusedUnlessLossIsAllowed() throws Exception {
    open();
    String id = backend.status().identity().id();
    pinnedId = "orders";

    assertThatThrownBy(this::open)
        .hasMessageContainingAll(id, "orders", "store.path")
        .isInstanceOfSatisfying(StoreException.class, e -> assertThat(e.isRefusal()).isTrue());

    allowLoss = true;
    open();
    assertThat(backend.status().identity().id()).isEqualTo(id);
  }

  @Test
  void aRestoredBackupReplaysAndIsALossUntilItIsAccepted(@TempDir Path restored) throws Exception {
    KeyRecord record = open().put(newClaim());
    sql("VACUUM INTO '" + restored.resolve("records.db") + "'");
    directory = restored;
    open();

    assertThat(open().get(record.id())).isEqualTo(record);
    assertThat(backend.status().loss()).contains("restored from a backup");

    backend.acceptLoss().join();
    assertThat(open().write(Samples.claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void rowsDeletedWhileTheGatewayWasStoppedAreALoss() throws Exception {
    open().put(newClaim());
    backend.close();

    sql("DELETE FROM records");
    open();

    assertThat(backend.status().loss()).contains("deleted records");
  }

  @Test
  void aNotedLossOutlastsACrashBeforeTheRescueAndAnotherStoreInItsPlace() throws Exception {
    open();
    backend.close();
    new LossNote("lost-store", "It was deleted.").write(directory);
    pinnedId = "lost-store";

    open();
    assertThat(backend.status().loss()).isEqualTo("It was deleted.");
    assertThat(backend.status().identity().earlierIds()).containsExactly("lost-store");

    backend.close();
    Files.delete(file());
    pinnedId = null;
    open();
    assertThat(backend.status().loss()).isEqualTo("It was deleted.");
    assertThat(backend.status().identity().id()).isEqualTo("lost-store");
  }
}
