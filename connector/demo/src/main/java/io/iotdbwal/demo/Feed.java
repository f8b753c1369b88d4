package io.iotdbwal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.GapAwareConsumer;
import io.iotdbwal.client.GapEvent;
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
  private final Stage stage;
  private final GapAwareConsumer<String, String> consumer;
  private final List<GapEvent> gaps = new ArrayList<>();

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
    consumer.subscribe(Pattern.compile("iotdb\\..*"));
  }

  static void print(ConsumerRecord<String, String> record) {
    System.out.println("  " + record.topic() + "  " + record.value());
  }

  /** Waits for one record, prints it, and gives its value. */
  JsonNode next() {
    List<JsonNode> values = new ArrayList<>();
    readUntil(
        "a record",
        () -> !values.isEmpty(),
        record -> {
          print(record);
          values.add(JsonText.parse(record.value()));
        });
    if (values.size() > 1) {
      throw new SandboxException("One change gave " + values.size() + " records");
    }
    return values.get(0);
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

  /** Hands over the records that have come, and prints each gap. */
  void read(Consumer<ConsumerRecord<String, String>> action) {
    stage.requireHealthy();
    try {
      consumer.poll(Duration.ofMillis(300)).forEach(action);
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

  @Override
  public void close() {
    consumer.close();
  }
}
