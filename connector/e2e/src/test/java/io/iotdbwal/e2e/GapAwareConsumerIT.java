package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.client.GapAwareConsumer;
import io.iotdbwal.client.WalGapException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client on a real broker, under both group protocols. The tests write the topics. */
@ExtendWith(EndToEnd.class)
class GapAwareConsumerIT {
  /** What the polls gave: the values of records and events, and {@code lost@offset}. */
  private final List<String> seen = new ArrayList<>();

  private Scenario s;
  private Admin admin;
  private KafkaProducer<String, String> producer;
  private TopicPartition data;
  private TopicPartition gaps;

  @BeforeEach
  void createTopics(Scenario scenario) throws Exception {
    s = scenario;
    admin = s.broker.admin();
    producer = producer(Map.of());
    data = new TopicPartition(s.name + ".data", 0);
    gaps = new TopicPartition(s.name + "-gaps", 0);
    List<NewTopic> topics =
        List.of(new NewTopic(data.topic(), 1, (short) 1), new NewTopic(gaps.topic(), 1, (short) 1));
    admin.createTopics(topics).all().get();
    await("the topics' leaders").ignoreExceptions().until(() -> end(data) + end(gaps) == 0);
  }

  @AfterEach
  void closeClients() {
    producer.close();
    admin.close();
  }

  @ParameterizedTest
  @CsvSource({
    "classic, latest",
    "classic, earliest",
    "classic, none",
    "consumer, latest",
    "consumer, none",
    "consumer, by_duration:PT0S"
  })
  void deletedEventsAreReportedAndRetainedOnesThrown(String protocol, String reset)
      throws Exception {
    send(gaps, "0", "1", "2", "3");
    commit(1);
    deleteEventsBefore(2);

    try (var consumer = open(config(protocol, "auto.offset.reset", reset))) {
      pollUntil(consumer, () -> seen.contains("3"));
      assertThat(seen).containsExactly("lost@1", "2", "3");

      // Now they are deleted under a running consumer. Its last fetch can have the first of them.
      seen.clear();
      send(gaps, "4", "5", "6", "7");
      deleteEventsBefore(7);
      pollUntil(consumer, () -> seen.contains("7"));
      assertThat(seen).isIn(List.of("lost@4", "7"), List.of("4", "lost@5", "7"));
    }
    assertThat(committed(gaps)).isEqualTo(8);
  }

  @ParameterizedTest
  @CsvSource({"classic, latest", "classic, by_duration:PT0S", "consumer, latest", "consumer, none"})
  void anOffsetBeyondTheEndIsReportedAndTheTopicReadAgain(String protocol, String reset)
      throws Exception {
    send(gaps, "0", "1");
    commit(9);

    try (var consumer = open(config(protocol, "auto.offset.reset", reset))) {
      pollUntil(consumer, () -> seen.contains("1"));
    }
    assertThat(seen).containsExactly("lost@9", "0", "1");
    assertThat(committed(gaps)).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"classic, false", "consumer, false", "consumer, true"})
  void autoCommitFollowsTheThrownEventsAndNeverLeadsThem(String protocol, boolean wrapped)
      throws Exception {
    Map<String, Object> config = config(protocol, "auto.commit.interval.ms", 0);
    try (var consumer = wrapped ? wrap(config) : open(config)) {
      for (int round = 1; round <= 20; round++) {
        send(gaps, "event", "event");
        send(data, "row");
        int all = 3 * round;
        pollUntil(
            consumer,
            () -> {
              long stored = committed(gaps);
              assertThat(stored).isLessThanOrEqualTo(seen.stream().filter("event"::equals).count());
              return seen.size() == all;
            });
      }
      pollUntil(consumer, () -> committed(gaps) == 40 && committed(data) == 20);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void autoCommitGoesOnDuringALongPoll(String protocol) throws Exception {
    send(data, "row");
    try (var consumer = open(config(protocol, "auto.commit.interval.ms", 500))) {
      pollUntil(consumer, () -> seen.contains("row"));
      CompletableFuture<?> poll =
          CompletableFuture.runAsync(() -> consumer.poll(Duration.ofMillis(Long.MAX_VALUE)));

      await("the commit").until(() -> committed(data) == 1);
      consumer.wakeup();
      assertThat(poll.handle((none, failure) -> failure).get())
          .hasCauseInstanceOf(WakeupException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void autoCommitStoresAtARevocationAndOnClosing(String protocol) throws Exception {
    send(data, "row");
    try (var consumer = open(config(protocol, "auto.commit.interval.ms", Integer.MAX_VALUE))) {
      pollUntil(consumer, () -> seen.contains("row"));
      consumer.subscribe(List.of());
      pollUntil(consumer, () -> consumer.assignment().isEmpty());
      assertThat(committed(data)).isEqualTo(1);

      send(gaps, "0", "1");
      pollUntil(consumer, () -> seen.contains("0"));
      consumer.wakeup();
    }
    assertThat(committed(gaps)).isEqualTo(1);
  }

  /** The event comes in a transaction too, as from an exactly-once worker. */
  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aTransactionStoresTheGapsAndAnAbortedOneRepeatsThem(String protocol) throws Exception {
    Map<String, Object> config =
        config(protocol, "enable.auto.commit", false, "isolation.level", "read_committed");
    try (var transactions = producer(Map.of("transactional.id", s.name))) {
      transactions.initTransactions();
      transactions.beginTransaction();
      transactions.send(new ProducerRecord<>(gaps.topic(), "event"));
      transactions.commitTransaction();
      send(data, "row");
      await("the marker").until(() -> end(gaps) == 2);

      try (var consumer = open(config)) {
        for (boolean abort : List.of(true, false)) {
          seen.clear();
          pollUntil(consumer, () -> seen.size() == 2);
          assertThat(seen).containsExactlyInAnyOrder("event", "row");
          transactions.beginTransaction();
          transactions.sendOffsetsToTransaction(
              consumer.offsetsToCommit(), consumer.groupMetadata());
          if (abort) {
            transactions.abortTransaction();
            consumer.seekToCommitted();
          } else {
            transactions.commitTransaction();
          }
        }
      }
    }
    await("the transaction's offsets").until(() -> committed(data) == 1 && committed(gaps) == 2);

    seen.clear();
    deleteEventsBefore(2);
    send(gaps, "next");
    try (var consumer = open(config)) {
      pollUntil(consumer, () -> seen.contains("next"));
    }
    assertThat(seen).containsExactly("next");
  }

  private Map<String, Object> config(String protocol, Object... more) {
    Map<String, Object> config = new HashMap<>();
    config.put("bootstrap.servers", s.broker.address());
    config.put("group.id", s.name);
    config.put("group.protocol", protocol);
    config.put("auto.offset.reset", "earliest");
    config.put("fetch.max.wait.ms", 20);
    for (int i = 0; i < more.length; i += 2) {
      config.put((String) more[i], more[i + 1]);
    }
    return config;
  }

  private GapAwareConsumer<String, String> open(Map<String, Object> config) {
    var text = new StringDeserializer();
    return subscribed(new GapAwareConsumer<>(config, text, text, gaps.topic()));
  }

  private GapAwareConsumer<String, String> wrap(Map<String, Object> config) {
    var text = new StringDeserializer();
    return subscribed(
        new GapAwareConsumer<>(new KafkaConsumer<>(config, text, text), gaps.topic()));
  }

  private GapAwareConsumer<String, String> subscribed(GapAwareConsumer<String, String> consumer) {
    consumer.subscribe(List.of(data.topic()));
    return consumer;
  }

  private void pollUntil(GapAwareConsumer<String, String> consumer, BooleanSupplier condition) {
    await("the polls")
        .until(
            () -> {
              try {
                consumer.poll(Duration.ofMillis(10)).forEach(record -> seen.add(record.value()));
              } catch (WalGapException gap) {
                seen.add(gap.eventsLost() ? "lost@" + gap.offset() : gap.text());
              }
              return condition.getAsBoolean();
            });
  }

  private static ConditionFactory await(String what) {
    return Scenario.await(what).pollInterval(Duration.ofMillis(1));
  }

  private KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> config = new HashMap<>(more);
    config.put("bootstrap.servers", s.broker.address());
    config.put("linger.ms", 0);
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  private void send(TopicPartition to, String... values) throws Exception {
    for (String value : values) {
      producer.send(new ProducerRecord<>(to.topic(), value)).get();
    }
  }

  private void deleteEventsBefore(long offset) throws Exception {
    admin.deleteRecords(Map.of(gaps, RecordsToDelete.beforeOffset(offset))).all().get();
  }

  private void commit(long gapOffset) throws Exception {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        Map.of(data, new OffsetAndMetadata(0), gaps, new OffsetAndMetadata(gapOffset));
    admin.alterConsumerGroupOffsets(s.name, offsets).all().get();
  }

  private long end(TopicPartition partition) throws Exception {
    var offsets = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
    return offsets.partitionResult(partition).get().offset();
  }

  /** The group's offset at the broker, or -1. */
  private long committed(TopicPartition partition) {
    try {
      var offsets = admin.listConsumerGroupOffsets(s.name).partitionsToOffsetAndMetadata().get();
      return offsets.get(partition) == null ? -1 : offsets.get(partition).offset();
    } catch (ExecutionException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
