package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.PostgresServer;
import io.iotdbwal.testing.servers.PostgresServer.Database;
import io.iotdbwal.testing.servers.Sandbox;
import io.iotdbwal.testing.servers.Tuning;
import io.iotdbwal.testing.servers.Wait;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test kit's PostgreSQL does what the recipes' tests rely on. */
@Tag("postgres")
class PostgresServerIT {
  @TempDir Path dir;

  /** Starts a server in a sandbox of its own, and waits to be killed. */
  public static final class Parent {
    public static void main(String[] args) {
      new Sandbox(Path.of("inner"), Tuning.QUICK_START).postgres().start().awaitReady();
      System.out.println("Ready");
      Wait.pause(Wait.TIMEOUT);
    }
  }

  @Test
  void keepsDataOverRestartsAndEndsWithTheSandbox() throws SQLException {
    Database database;
    try (Sandbox sandbox = new Sandbox(dir, Tuning.QUICK_START)) {
      PostgresServer server = sandbox.postgres().start().awaitReady();
      database = server.createDatabase("plant");
      assertThat(value(database, "SHOW is_superuser")).isEqualTo("off");
      assertThat(value(database, "SHOW server_encoding")).isEqualTo("UTF8");
      Database guess = new Database(database.url(), database.user(), "wrong");
      assertThatThrownBy(() -> connect(guess)).hasMessageContaining("authentication failed");
      try (Connection connection = connect(database)) {
        connection.createStatement().execute("CREATE TABLE t AS SELECT 'kept' AS v");
      }

      server.stop();
      assertThat(server.start().awaitReady().log()).doesNotContain("automatic recovery");
      server.kill();
      assertThat(server.start().awaitReady().log()).contains("automatic recovery");
      assertThat(value(database, "SELECT v FROM t")).isEqualTo("kept");
    }
    assertThatThrownBy(() -> connect(database)).hasMessageContaining("refused");
  }

  @Test
  void endsWhenItsParentIsKilled() {
    try (Sandbox sandbox = new Sandbox(dir, Tuning.QUICK_START)) {
      JavaProcess parent = sandbox.process("parent");
      parent.start(List.of(), System.getProperty("java.class.path"), Parent.class.getName());
      parent.await("to start PostgreSQL", () -> parent.log().contains("Ready"));
      List<ProcessHandle> children = parent.handle().children().toList();
      assertThat(children).hasSize(2);

      parent.kill();

      await("the orphans to end").until(() -> children.stream().noneMatch(ProcessHandle::isAlive));
    }
  }

  private static Connection connect(Database database) throws SQLException {
    return DriverManager.getConnection(database.url(), database.user(), database.password());
  }

  private static String value(Database database, String query) throws SQLException {
    try (Connection connection = connect(database);
        ResultSet result = connection.createStatement().executeQuery(query)) {
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }
}
