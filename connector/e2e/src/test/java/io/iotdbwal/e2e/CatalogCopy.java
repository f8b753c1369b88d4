package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.client.DeviceChange;
import io.iotdbwal.client.SchemaChange;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A consumer of the schema and device topics, which describes each record in a line. */
final class CatalogCopy implements AutoCloseable {
  /** What is not dropped, by name. */
  final Map<String, String> state = new HashMap<>();

  /** The names of what was dropped, once for each drop. */
  final List<String> drops = new ArrayList<>();

  private final Pipeline pipeline;
  private final TopicReader topics;
  private int records;

  CatalogCopy(KafkaBroker broker, Pipeline pipeline) {
    this.pipeline = pipeline;
    this.topics = broker.read(pipeline.connector + "-(schema|devices)");
  }

  /** Reads until the state passes a check. A failed task ends the wait. */
  void awaitState(Consumer<Map<String, String>> check) {
    await("the schema and device topics")
        .failFast(() -> assertThat(pipeline.rest().failures(pipeline.connector)).isEmpty())
        .untilAsserted(
            () -> {
              topics.drain(this::apply);
              check.accept(state);
            });
  }

  void awaitEntry(String name, String description) {
    awaitState(now -> assertThat(now.get(name)).as(name).isEqualTo(description));
  }

  /** How many records were read, tombstones included. */
  int records() {
    return records;
  }

  @Override
  public void close() {
    topics.close();
  }

  private void apply(ConsumerRecord<String, String> record) {
    records++;
    String name;
    String description;
    boolean dropped;
    if (record.topic().endsWith("-schema")) {
      SchemaChange change = SchemaChange.parse(record.key(), record.value());
      name = words(Stream.of(change.database(), change.table(), change.path()));
      Stream<String> columns =
          change.columns().stream().map(c -> c.name() + ":" + c.type() + ":" + c.category());
      Stream<String> rest = Stream.of(change.model(), "ttl=" + change.ttlMillis());
      description = words(Stream.concat(columns, rest));
      dropped = change.dropped();
    } else {
      DeviceChange change = DeviceChange.parse(record.key(), record.value());
      name = change.table() + " " + new TreeMap<>(change.tags());
      description = new TreeMap<>(change.attributes()).toString();
      dropped = change.dropped();
    }
    if (record.value() == null) {
      state.remove(name);
    } else if (dropped) {
      drops.add(name);
    } else {
      state.put(name, description);
    }
  }

  private static String words(Stream<String> words) {
    return words.filter(Objects::nonNull).collect(Collectors.joining(" "));
  }
}
