package io.oncegate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.record.RecordId;
import io.oncegate.store.codec.RecordCodec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.stream.Stream;

/** A directory for a gateway's embedded store, whose files a test changes behind its back. */
public final class EmbeddedFile implements AutoCloseable {
  private final Path directory;

  public EmbeddedFile() throws IOException {
    directory = Files.createTempDirectory("oncegate-store");
  }

  /** The {@code store} section that uses it. */
  public String section() {
    return "store: {path: \"" + directory + "\"}\n";
  }

  /** Replaces a record's bytes, and its revision with the one that they show. */
  public void overwrite(RecordId id, byte[] value) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("records.db"));
        PreparedStatement update =
            connection.prepareStatement(
                "UPDATE records SET record = ?, revision = ? WHERE id = ?")) {
      update.setBytes(1, value);
      update.setLong(2, RecordCodec.revisionOf(value));
      update.setBytes(3, id.toBytes());
      assertThat(update.executeUpdate()).isOne();
    }
  }

  /** As {@code rm data/*}. */
  public void deleteFiles() {
    Stream.of(directory.toFile().listFiles()).forEach(File::delete);
  }

  @Override
  public void close() throws IOException {
    deleteFiles();
    Files.delete(directory);
  }
}
