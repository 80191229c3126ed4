package io.oncegate.store.sqlite;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs statements on the kept requests, the agenda, the outbox and the audit log, within the
 * transactions of a {@link RecordTable}.
 */
final class SideTables {
  /** Work for the committer's thread. {@code now} is the transaction's time. */
  interface Task<T> {
    T run(SideTables tables, long now) throws SQLException;
  }

  /** Reads the row at which a result stands. */
  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final Runnable onChange;

  /** By their text, which is always a constant. */
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  SideTables(Connection connection, Runnable onChange) {
    this.connection = connection;
    this.onChange = onChange;
  }

  /** Says how many rows it changed. If none, the transaction need not go to the disk. */
  int update(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = bind(sql, parameters);
    int rows = statement.executeUpdate();
    // The driver and SQLite would each keep a request until the statement's next use.
    statement.clearParameters();
    if (rows > 0) {
      onChange.run();
    }
    return rows;
  }

  <T> List<T> select(String sql, RowMapper<T> mapper, Object... parameters) throws SQLException {
    List<T> rows = new ArrayList<>();
    try (ResultSet row = bind(sql, parameters).executeQuery()) {
      while (row.next()) {
        rows.add(mapper.map(row));
      }
    }
    return rows;
  }

  private PreparedStatement bind(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }
}
