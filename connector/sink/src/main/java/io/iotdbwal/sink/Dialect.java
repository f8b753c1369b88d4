package io.iotdbwal.sink;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.duckdb.DuckDBDriver;
import org.postgresql.Driver;

/** What differs between the two databases. They take the same statements. */
enum Dialect {
  POSTGRESQL {
    @Override
    Connection connect(String url, Properties login) throws SQLException {
      // The URL's own parameters win over these.
      login.setProperty("ApplicationName", "iotdb-wal-sink");
      login.setProperty("tcpKeepAlive", "true");
      login.setProperty("loginTimeout", "20");
      login.setProperty("socketTimeout", "240");
      login.setProperty("socketFactory", WriteTimeoutSocketFactory.class.getName());
      return Objects.requireNonNull(new Driver().connect(url, login));
    }

    /**
     * A waiting ALTER TABLE blocks readers, and a vanished worker's locks block its successor. A
     * plan that was made for one device takes quadratic time for many. Compiling a plan takes
     * longer than running it. The driver reads nothing during a COPY, so a function's notices would
     * fill the buffers and block both sides.
     */
    @Override
    List<String> transactionSettings() {
      return List.of(
          "SET LOCAL lock_timeout = '10s'",
          "SET LOCAL idle_in_transaction_session_timeout = '120s'",
          "SET LOCAL plan_cache_mode = force_custom_plan",
          "SET LOCAL jit = off",
          "SET LOCAL client_min_messages = error");
    }

    @Override
    String firstRows(String table, String condition, int limit) {
      return "ctid = ANY (ARRAY (SELECT ctid FROM %s WHERE %s LIMIT %d))"
          .formatted(table, condition, limit);
    }

    @Override
    boolean isTransient(SQLException e) {
      return e instanceof SQLTransientException
          || TRANSIENT_STATES.matcher(String.valueOf(e.getSQLState())).matches();
    }
  },

  DUCKDB {
    @Override
    Connection connect(String url, Properties login) throws SQLException {
      return Objects.requireNonNull(new DuckDBDriver().connect(url, new Properties()));
    }

    @Override
    List<String> transactionSettings() {
      return List.of();
    }

    @Override
    String firstRows(String table, String condition, int limit) {
      return "rowid IN (SELECT rowid FROM %s WHERE %s LIMIT %d)".formatted(table, condition, limit);
    }

    /** The driver gives no SQL states. */
    @Override
    boolean isTransient(SQLException e) {
      return e instanceof SQLTransientException
          || TRANSIENT_MESSAGES.matcher(String.valueOf(e.getMessage())).find();
    }
  };

  /**
   * Lost connections, rollbacks, lack of resources, shutdowns, system errors, lock and idle
   * timeouts, and a standby that is not promoted yet. 08004 is a login that the driver gave up.
   */
  private static final Pattern TRANSIENT_STATES =
      Pattern.compile("(?!08004)(08|40|53|57|58)...|55P03|25P03|25006");

  private static final Pattern TRANSIENT_MESSAGES =
      Pattern.compile(
          "Could not set lock on file|No space left on device|with a different configuration"
              + "|Conflict on |write-write conflict");

  private static final Pattern POSTGRESQL_URL =
      Pattern.compile("jdbc:postgresql://[^/?@;&=]+/[^/?@;&=]+(\\?.*)?");
  private static final Pattern DUCKDB_FILE = Pattern.compile("jdbc:duckdb:(?!:?memory:)[^;\\s].*");

  /** The error does not repeat the URL, which can hold a password. */
  static Dialect of(String url) {
    if (DUCKDB_FILE.matcher(url).matches()) {
      return DUCKDB;
    }
    // The driver would log a URL with the wrong number of slashes, and with it any password.
    if (POSTGRESQL_URL.matcher(url).matches() && new Driver().acceptsURL(url)) {
      return POSTGRESQL;
    }
    throw new ConfigException(
        SinkConfig.URL
            + " must be jdbc:postgresql://HOST:PORT/DATABASE or jdbc:duckdb:FILE. The login"
            + " belongs in connection.user and connection.password");
  }

  abstract Connection connect(String url, Properties login) throws SQLException;

  abstract List<String> transactionSettings();

  /** A condition for at most so many of the rows that meet another. */
  abstract String firstRows(String table, String condition, int limit);

  /** Whether waiting can cure an error. */
  abstract boolean isTransient(SQLException e);
}
