package io.oncegate.store.sqlite;

import io.oncegate.store.StoreIdentity;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the file says about itself.
 *
 * @param loss a finding that no operator has accepted
 * @param intactSince when the latest loss was found or, after that, accepted; 0 if there was none
 * @param mark moves on with every transaction that writes
 * @param millis the store's time at that transaction
 * @param rowsDeleted whether another program has deleted records since then
 */
record StoreFacts(
    StoreIdentity identity,
    @Nullable String loss,
    long intactSince,
    long mark,
    long millis,
    boolean rowsDeleted) {
  static final String SELECT =
      "SELECT id, earlier_ids, inherited, since, loss, intact_since, mark, millis, rows_deleted FROM identity, clock";

  /** Null if the store has no id yet. */
  static @Nullable StoreFacts of(ResultSet row) throws SQLException {
    if (!row.next()) {
      return null;
    }
    List<String> earlierIds = row.getString(2).lines().toList();
    return new StoreFacts(
        new StoreIdentity(row.getString(1), earlierIds, row.getBoolean(3), row.getLong(4)),
        row.getString(5),
        row.getLong(6),
        row.getLong(7),
        row.getLong(8),
        row.getBoolean(9));
  }

  /** With a loss that has just been found or, for null, accepted. */
  StoreFacts withLoss(@Nullable String finding, long now) {
    return new StoreFacts(identity, finding, Math.max(intactSince, now), mark, millis, false);
  }

  /** After one more transaction that writes. */
  StoreFacts next(long now) {
    return new StoreFacts(identity, loss, intactSince, mark + 1, now, false);
  }

  void write(Connection connection) throws SQLException {
    try (Statement sql = connection.createStatement();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO identity VALUES (?, ?, ?, ?, ?, ?)")) {
      sql.execute("DELETE FROM identity");
      insert.setString(1, identity.id());
      insert.setString(2, String.join("\n", identity.earlierIds()));
      insert.setBoolean(3, identity.inherited());
      insert.setLong(4, identity.since());
      insert.setString(5, loss);
      insert.setLong(6, intactSince);
      insert.executeUpdate();
      sql.execute(
          "UPDATE clock SET millis = " + millis + ", mark = " + mark + ", rows_deleted = 0");
    }
  }
}
