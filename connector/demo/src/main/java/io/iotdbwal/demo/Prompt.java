package io.iotdbwal.demo;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.SandboxException;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** After the tour: runs the user's SQL, and prints whatever reaches Kafka. */
final class Prompt {
  private static final Pattern TREE_PATH = Pattern.compile("(?i)\\broot\\.");
  private static final Pattern QUERY = Pattern.compile("(?i)(select|show|count|desc|describe)\\b");

  private final Stage stage;
  private final Feed feed;

  Prompt(Stage stage, Feed feed) {
    this.stage = stage;
    this.feed = feed;
  }

  /** Ends only with the JVM, or when a server fails. */
  void run() {
    System.out.println("\nThe servers keep running:");
    System.out.println(stage.addresses());
    System.out.println(
        """
        Connect any IoTDB client, or type SQL here, one statement a line. Ctrl-C stops everything.
          INSERT INTO root.factory.oven(time, temp) VALUES (now(), 180.5)
          INSERT INTO pump(time, line, rpm) VALUES (now(), 'b', 1200)
        """);
    Thread input = new Thread(this::runStatements, "demo-prompt");
    input.setDaemon(true);
    input.start();
    while (true) {
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      feed.read(records::add);
      if (!records.isEmpty() || feed.hasUnprintedNotifications()) {
        System.out.println();
        records.forEach(Feed::print);
        feed.printNotifications();
        showSign();
      }
    }
  }

  private void runStatements() {
    try (IotdbClient tree = stage.node().tree();
        IotdbClient table = stage.node().table(Tour.TABLE_DATABASE)) {
      showSign();
      new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()))
          .lines()
          .map(line -> line.strip().replaceFirst(";$", ""))
          .forEach(
              sql -> {
                if (!sql.isEmpty()) {
                  runStatement(TREE_PATH.matcher(sql).find() ? tree : table, sql);
                }
                showSign();
              });
    }
  }

  private static void showSign() {
    System.out.print("SQL> ");
    System.out.flush();
  }

  private static void runStatement(IotdbClient client, String sql) {
    try {
      if (QUERY.matcher(sql).lookingAt()) {
        client.query(sql).forEach(row -> System.out.println("  " + row));
      } else {
        client.execute(sql);
      }
    } catch (SandboxException e) {
      System.err.println("  " + e.getMessage());
    }
  }
}
