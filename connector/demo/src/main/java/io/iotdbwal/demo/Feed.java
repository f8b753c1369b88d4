package io.iotdbwal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.GapAwareConsumer;
import io.iotdbwal.client.GapEvent;
import io.iotdbwal.client.ResyncNotification;
import io.iotdbwal.client.WalGapException;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The downstream side: reads the connector's topics as an application would. */
final class Feed implements AutoCloseable {
  private static final String NOTIFICATIONS = "iotdb-notifications";

  private final Stage stage;
  private final GapAwareConsumer<String, String> consumer;
  private final List<GapEvent> gaps = new ArrayList<>();
  private final List<ResyncNotification> notifications = new ArrayList<>();
  private int printedNotifications;

  Feed(Stage stage) {
    this.stage = stage;
    consumer =
        new GapAwareConsumer<>(
            Map.of(
                "bootstrap.servers", stage.broker().address(),
                "group.id", "demo-consumer",
                "auto.offset.reset", "earliest",
                "max.poll.records", "20000",
                // A new database brings a new topic, which should be found soon.
                "metadata.max.age.ms", "500"),
            new StringDeserializer(),
            new StringDeserializer(),
            "iotdb-gaps");
    consumer.subscribe(Pattern.compile("iotdb\\..*|" + NOTIFICATIONS));
  }

  static void print(ConsumerRecord<String, String> record) {
    System.out.println("  " + record.topic() + "  " + record.value());
  }

  /** Waits for so many data records, prints them, and gives their values. */
  List<JsonNode> next(int count) {
    List<JsonNode> values = new ArrayList<>();
    readUntil(
        count + " record(s)",
        () -> values.size() >= count,
        record -> {
          print(record);
          values.add(JsonText.parse(record.value()));
        });
    Checks.require(values.size() == count, values.size() + " records came, not " + count);
    return values;
  }

  void readUntil(
      String what, BooleanSupplier done, Consumer<ConsumerRecord<String, String>> action) {
    Wait.until(
        what,
        () -> {
          read(action);
          return done.getAsBoolean();
        });
  }

  /** Hands over the data records that have come, keeps the notifications, and prints each gap. */
  void read(Consumer<ConsumerRecord<String, String>> action) {
    stage.requireHealthy();
    try {
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(300))) {
        if (record.topic().equals(NOTIFICATIONS)) {
          notifications.add(ResyncNotification.parse(record.value()));
        } else {
          action.accept(record);
        }
      }
    } catch (WalGapException gap) {
      System.out.println("  poll() threw WalGapException: " + gap.getMessage());
      gaps.add(gap.event().orElseThrow(() -> new SandboxException("Unreadable gap event", gap)));
      System.out.print(JsonText.parse(gap.text()).toPrettyString().indent(2));
    }
  }

  /** Every gap so far. */
  List<GapEvent> gaps() {
    return gaps;
  }

  /** The notifications so far of completed resyncs with one reason. */
  List<ResyncNotification> completed(String reason) {
    return notifications.stream()
        .filter(each -> each.type().equals("COMPLETED") && each.reason().equals(reason))
        .toList();
  }

  boolean hasUnprintedNotifications() {
    return printedNotifications < notifications.size();
  }

  /** Prints the main fields of the notifications that came since the last call. */
  void printNotifications() {
    while (hasUnprintedNotifications()) {
      ResyncNotification each = notifications.get(printedNotifications++);
      System.out.printf(
          "  %s  %s region=%s reason=%s rows=%d%s%s%s%n",
          NOTIFICATIONS,
          each.type(),
          each.region(),
          each.reason(),
          each.rows(),
          field("repaired_gaps", each.repairedGaps()),
          field("partly_repaired_gaps", each.partlyRepairedGaps()),
          each.message() == null ? "" : " message=" + each.message());
    }
  }

  private static String field(String name, List<String> values) {
    return values.isEmpty() ? "" : " " + name + "=" + values;
  }

  @Override
  public void close() {
    consumer.close();
  }
}
